extends "suite.gd"
## Scenes that are saved, loaded on threads, and taken apart while they run.


class Deserter:
	extends ArcwayFollow2D

	func _notification(what: int) -> void:
		if what == NOTIFICATION_LOCAL_TRANSFORM_CHANGED and get_parent() is Path2D:
			var parent := get_parent()
			set_notify_local_transform(false)
			reparent(parent.get_parent())
			parent.free()


func test_a_saved_scene_loads_on_a_thread_and_goes_on() -> void:
	var follower := on_line()
	var parent := follower.get_parent()
	var crowd := ArcwayCrowd3D.new()
	follower.profile = ArcwayProfile.new()
	follower.profile.kind = ArcwayProfile.KIND_TIMETABLE
	follower.profile.times = [0, 1, 2]
	follower.profile.ratios = [0, 0.4, 1]
	follower.loop = false
	follower.advance(1)
	crowd.custom_path = follower.get_baked_path()
	parent.add_child(crowd)
	follower.owner = parent
	crowd.owner = parent
	var scene := PackedScene.new()
	scene.pack(parent)
	ResourceSaver.save(scene, "user://rail.tscn")
	ResourceLoader.load_threaded_request("user://rail.tscn", "", true)
	var loaded: PackedScene = ResourceLoader.load_threaded_get("user://rail.tscn")
	var thread := Thread.new()
	thread.start(loaded.instantiate)
	var copy: Path3D = thread.wait_to_finish()
	add_child(copy)
	near(copy.get_child(0).position, Vector3(4, 0, 0))
	copy.get_child(0).advance(1)
	near(copy.get_child(0).position, Vector3(10, 0, 0))
	near(copy.get_child(1).custom_path.position(3), Vector3(3, 0, 0))


func test_followers_move_in_a_threads_process_group() -> void:
	var curve := Curves.through([Vector2.ZERO, Vector2(100, 0)])
	var threaded: ArcwayFollow2D = on(curve, ArcwayFollow2D.new())
	var plain: ArcwayFollow2D = on(curve, ArcwayFollow2D.new())
	threaded.get_parent().process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	threaded.speed = 60
	plain.speed = 60
	await frames(5)
	check(plain.position.x > 3)
	same(threaded.position, plain.position)


func test_a_move_sees_a_replaced_curve_at_once_and_keeps_no_hold_on_it() -> void:
	var curve := Curves.through([Vector2.ZERO, Vector2(10, 0)])
	var follower: ArcwayFollow2D = on(curve, ArcwayFollow2D.new())
	var holds := curve.get_reference_count()
	follower.scale = Vector2(-2, 3)
	follower.progress = 3
	same([curve.get_reference_count(), follower.scale], [holds, Vector2(-2, 3)])
	follower.get_parent().curve = Curves.through([Vector2.ZERO, Vector2(0, 10)])
	follower.progress = 4
	near(follower.position, Vector2(0, 4))
	same(curve.get_reference_count(), 1)


func test_a_handler_may_take_its_follower_off_the_path() -> void:
	var acts: Array[Callable] = [
		func(node: Node) -> void: node.queue_free(),
		func(node: Node) -> void: node.get_parent().queue_free(),
		func(node: Node) -> void: node.reparent(self),
		func(node: Node) -> void: node.get_parent().curve = null,
		func(node: Node) -> void: node.get_parent().curve.clear_points(),
	]
	for act in acts:
		var curve := Curves.through([Vector2.ZERO, Vector2(10, 0)])
		var follower: ArcwayFollow2D = on(curve, ArcwayFollow2D.new())
		var heard := []
		follower.speed = 240
		follower.markers = [1, 2, 3]
		follower.marker_crossed.connect(act.bind(follower).unbind(2), CONNECT_ONE_SHOT)
		follower.marker_crossed.connect(func(marker: int, _way: int) -> void: heard.append(marker))
		await frames(3)
		same(heard, [0, 1, 2])


func test_a_missile_may_launch_again_as_it_arrives_and_outlive_its_target() -> void:
	var target := Node3D.new()
	var missile := ArcwayHoming3D.new()
	var bounce := func() -> void:
		target.position.z += 3
		missile.launch()
		target.queue_free()
	target.position.x = 5
	add_child(target)
	add_child(missile)
	missile.speed = 60
	missile.target = target
	missile.arrived.connect(bounce, CONNECT_ONE_SHOT)
	missile.launch()
	await frames(20)
	near(missile.position, Vector3(5, 0, 3))
	same([missile.flying, missile.target], [false, null])


func test_a_freed_node_is_refused_as_a_target() -> void:
	var missile := ArcwayHoming3D.new()
	var target := Node3D.new()
	add_child(missile)
	target.free()
	missile.set_target(target)
	refused("target")
	same(missile.target, null)


func test_moving_a_follower_may_take_it_off_its_path() -> void:
	var follower: ArcwayFollow2D = on(Curves.flattened(Curves.track()), Deserter.new())
	var parent := follower.get_parent()
	follower.speed = 5
	follower.set_notify_local_transform(true)
	follower.advance(1)
	same(follower.get_parent(), self)
	check(not is_instance_valid(parent))
	follower.advance(1)
	near(follower.progress, 5.0)


func test_its_own_tick_may_take_it_off_its_path() -> void:
	var follower: ArcwayFollow2D = on(Curves.flattened(Curves.track()), Deserter.new())
	follower.speed = 60
	follower.set_notify_local_transform(true)
	await frames(3)
	same(follower.get_parent(), self)
	near(follower.progress, 1.0)
