extends "suite.gd"
## Crowds, as the renderer gets them.


func test_a_3d_crowd_matches_followers() -> void:
	var curve := Curves.coaster()
	var crowd := _crowd(curve)
	crowd.spread(100, 3)
	crowd.lanes = range(100).map(func(index: int) -> float: return index % 3)
	crowd.advance(2)
	var follower: ArcwayFollow3D = on(curve, ArcwayFollow3D.new())
	var floats: PackedFloat32Array = crowd.multimesh.buffer
	for index in 100:
		follower.progress = index * follower.get_length() / 100 + 6
		follower.h_offset = index % 3
		var columns := [follower.basis.x, follower.basis.y, follower.basis.z, follower.position]
		for column in 4:
			var at := 12 * index + column
			near(Vector3(floats[at], floats[at + 4], floats[at + 8]), columns[column])


func test_a_2d_crowd_runs_by_itself() -> void:
	var crowd := _crowd(Curves.through([Vector2.ZERO, Vector2(0, 100)]))
	crowd.add(10, 60, 2)
	await frames(5)
	var travel: float = crowd.get_follower_travel(0)
	near(travel, 15.0, 1.01)
	same(Array(crowd.multimesh.buffer), [0.0, -1.0, 0.0, -2.0, 1.0, 0.0, 0.0, snappedf(travel, 1)])


func test_colours_survive_moving_and_growing() -> void:
	var crowd := _crowd(Curves.track(2))
	crowd.multimesh.use_colors = true
	crowd.add(1, 1)
	var floats: PackedFloat32Array = crowd.multimesh.buffer
	floats[12] = 0.25
	crowd.multimesh.buffer = floats
	for index in 4:
		crowd.add(1, 1)
	crowd.advance(1)
	same([crowd.multimesh.buffer[12], crowd.multimesh.buffer[4 * 16 + 12]], [0.25, 1.0])


func test_handlers_may_remove_their_followers() -> void:
	var crowd := _crowd(Curves.through([Vector3.ZERO, Vector3(10, 0, 0)]))
	var heard := []
	crowd.wrap = ArcwayCrowd3D.WRAP_CLAMP
	crowd.speeds = [20, 6, 30, 1]
	crowd.markers = [5]
	crowd.marker_crossed.connect(
		func(follower: int, _marker: int, _direction: int) -> void: heard.append(follower)
	)
	crowd.end_reached.connect(crowd.remove)
	crowd.advance(1)
	same([heard, Array(crowd.speeds)], [[2, 1, 0], [1.0, 6.0]])
	same(crowd.multimesh.visible_instance_count, 2)


func test_signals_stay_with_their_followers_whatever_a_handler_removes() -> void:
	for victim in 4:
		var crowd := _crowd(Curves.through([Vector3.ZERO, Vector3(10, 0, 0)]))
		var heard := []
		crowd.wrap = ArcwayCrowd3D.WRAP_CLAMP
		crowd.speeds = [20, 21, 22, 23]
		crowd.markers = [5]
		var splash := func(_follower: int, _marker: int, _direction: int) -> void:
			crowd.remove(victim)
			crowd.add(0, 1)
		crowd.marker_crossed.connect(splash, CONNECT_ONE_SHOT)
		crowd.end_reached.connect(
			func(follower: int) -> void: heard.append(int(crowd.get_follower_speed(follower)))
		)
		crowd.advance(1)
		heard.sort()
		same(heard, range(20, 24).filter(func(speed: int) -> bool: return speed != 20 + victim))


func test_a_handler_may_clear_it_or_move_a_follower() -> void:
	var crowd := _crowd(Curves.through([Vector3.ZERO, Vector3(10, 0, 0)]))
	var heard := []
	var game_over := func(follower: int) -> void:
		heard.append(follower)
		crowd.clear()
		crowd.add(0, 20)
	crowd.speeds = [11, 12, 13]
	crowd.end_reached.connect(game_over)
	crowd.advance(1)
	same([heard, crowd.get_count(), crowd.multimesh.visible_instance_count], [[2], 1, 1])
	crowd.markers = [5]
	crowd.marker_crossed.connect(
		func(follower: int, _marker: int, _way: int) -> void: crowd.set_follower_travel(follower, 2)
	)
	crowd.advance(1)
	same([heard, crowd.get_follower_travel(0)], [[2], 2.0])
	crowd.set_follower_travel(0, NAN)
	refused("travel")


func test_edits_keep_places_and_a_custom_path_wins() -> void:
	var curve := Curves.through([Vector3.ZERO, Vector3(10, 0, 0)])
	var crowd := _crowd(curve)
	crowd.add(4, 0)
	curve.add_point(Vector3(-5, 0, 0), Vector3.ZERO, Vector3.ZERO, 0)
	near(crowd.travels[0], 9.0)
	crowd.advance(0)
	near(crowd.multimesh.buffer[3], 4.0)
	crowd.custom_path = ArcwayPath.from_points([Vector3.ZERO, Vector3(-20, 0, 0)])
	crowd.advance(0)
	near(crowd.multimesh.buffer[3], -9.0)


func test_bad_input_spoils_no_one_else() -> void:
	var crowd := _crowd(Curves.track(2))
	crowd.speeds = [1, NAN, 2]
	crowd.advance(1)
	crowd.advance(1)
	refused("speeds[1]")
	same(Array(crowd.travels), [2.0, 0.0, 4.0])
	crowd.set_follower_speed(1, 0)
	crowd.remove(3)
	refused("follower")
	crowd.spread(-1, 1)
	refused("count")
	same(crowd.add(INF, 1), -1)
	refused("travel")
	crowd.travels = []
	crowd.advance(1)
	crowd.multimesh = null
	crowd.add(0, 1)
	crowd.advance(1)
	near(crowd.get_follower_travel(0), 1.0)
	crowd.get_parent().curve = null
	await frames(2)


func _crowd(curve: Resource) -> Node:
	var crowd: Node = ClassDB.instantiate("ArcwayCrowd2D" if curve is Curve2D else "ArcwayCrowd3D")
	crowd.multimesh = MultiMesh.new()
	crowd.multimesh.mesh = QuadMesh.new()
	return on(curve, crowd)
