extends "suite.gd"
## Speed, signals and profiles.

var heard := []


func test_it_moves_by_itself_on_either_clock() -> void:
	for callback: int in [0, 1]:
		var follower := on_line(6)
		follower.process_callback = callback
		follower.markers = [0.5]
		_listen(follower)
		await frames(2)
		var before := follower.progress
		await frames(10)
		near(follower.progress - before, 1.0)
		same(heard, [[0, 1]])
		follower.playing = false
		await frames(3)
		near(follower.progress - before, 1.0)


func test_speed_is_in_world_units() -> void:
	for scale: Vector3 in [Vector3.ONE, Vector3.ONE * 3, Vector3(4, 0.5, -1)]:
		var follower: ArcwayFollow3D = on(Curves.coaster(), ArcwayFollow3D.new())
		follower.get_parent().transform = Transform3D(Basis(Vector3.UP, 1).scaled_local(scale))
		follower.speed = 2
		for step in 3000:
			var before := follower.global_position
			follower.advance(0.05)
			near(follower.global_position.distance_to(before), 0.1, 3e-4)
		near(follower.position, follower.get_baked_path().position(follower.progress))
	var sprite: ArcwayFollow2D = on(
		Curves.through([Vector2.ZERO, Vector2(10, 0), Vector2(10, 10)]), ArcwayFollow2D.new()
	)
	sprite.get_parent().scale = Vector2(2, 5)
	sprite.speed = 30
	sprite.markers = [11, 13]
	_listen(sprite)
	sprite.advance(1)
	near(sprite.global_position, Vector2(20, 10))
	near(sprite.progress, 12.0)
	same(heard, [[0, 1]])


func test_a_scale_may_change_or_vanish_on_the_way() -> void:
	var follower := on_line(2)
	follower.advance(1)
	follower.get_parent().scale = Vector3.ONE * 2
	follower.advance(1)
	near(follower.progress, 3.0)
	follower.get_parent().basis = Basis.from_scale(Vector3.ZERO)
	follower.advance(1)
	near(follower.progress, 3.0)


func test_signals_come_in_the_order_met() -> void:
	var follower := on_line(1)
	follower.markers = [7, 2]
	_listen(follower)
	follower.advance(23)
	same(heard, [[1, 1], [0, 1], "end", [1, 1], [0, 1], "end", [1, 1]])
	heard.clear()
	follower.progress = 9
	same(heard, [], "a jump")
	follower.speed = -1
	follower.advance(10)
	same(heard, [[0, -1], [1, -1], "end"])


func test_the_end_is_signalled_once() -> void:
	var follower := on_line(4)
	follower.loop = false
	_listen(follower)
	for step in 5:
		follower.advance(1)
	same([heard, follower.progress_ratio, follower.get_current_speed()], [["end"], 1.0, 0.0])
	follower.speed = -4
	for step in 5:
		follower.advance(1)
	same([heard, follower.progress], [["end", "end"], 0.0])
	follower.restart()
	same(follower.progress_ratio, 1.0)


func test_ping_pong_turns_about_and_keeps_its_side() -> void:
	var follower := on_line(1)
	follower.ping_pong = true
	follower.h_offset = 1
	follower.markers = [9]
	_listen(follower)
	follower.advance(13)
	same(heard, [[0, 1], "end", [0, -1]])
	near(follower.position, Vector3(7, 0, 1))
	near(-follower.basis.z, Vector3.LEFT)
	follower.face_tangent = true
	near(-follower.basis.z, Vector3.RIGHT)
	follower.progress = 5
	follower.advance(1)
	near(follower.progress, 4.0)


func test_an_eased_trip_takes_its_time() -> void:
	var follower := on_line()
	follower.ping_pong = true
	follower.profile = ArcwayProfile.new()
	follower.profile.duration = 2
	follower.profile.easing = ArcwayProfile.EASING_QUADRATIC_IN
	_listen(follower)
	for expected: float in [0.625, 2.5, 5.625, 10, 5.625, 2.5, 0.625, 0, 0.625]:
		follower.advance(0.5)
		near(follower.progress, expected)
	same(heard, ["end", "end"])
	follower.profile.easing = ArcwayProfile.EASING_LINEAR
	follower.advance(1)
	near(follower.progress, 5.625)


func test_a_timetable_keeps_its_times_and_waits() -> void:
	var follower := on_line()
	follower.get_parent().scale = Vector3.ONE * 3
	follower.ping_pong = true
	follower.profile = ArcwayProfile.new()
	follower.profile.kind = ArcwayProfile.KIND_TIMETABLE
	follower.profile.times = [0, 1, 3, 4]
	follower.profile.ratios = [0, 0.3, 0.3, 1]
	_listen(follower)
	for expected: float in [3, 3, 3, 10, 3, 3, 3, 0]:
		follower.advance(1)
		near(follower.progress, expected)
	same(heard, ["end", "end"])
	for case: Array in [
		[[0, 1], "4 times"], [[0, 0.5, 0.4, 1], "descend"], [[1, 0, 1], "3 ratios"]
	]:
		follower.profile.ratios = case[0]
		follower.advance(1)
		refused(case[1])


func test_a_looping_timetable_may_wait_at_either_end() -> void:
	var follower := on_line()
	follower.profile = ArcwayProfile.new()
	follower.profile.kind = ArcwayProfile.KIND_TIMETABLE
	follower.profile.times = [1, 3, 5]
	follower.profile.ratios = [0, 1, 1]
	_listen(follower)
	for expected: float in [0, 5, 10, 10, 0, 0, 5]:
		follower.advance(1)
		near(follower.progress, expected)
	same(heard, ["end"])


func test_a_handler_that_sets_progress_ends_the_step() -> void:
	var follower := on_line(4)
	follower.markers = [1, 2, 3]
	_listen(follower)
	follower.marker_crossed.connect(
		func(marker: int, _direction: int) -> void: follower.progress = follower.markers[marker]
	)
	for stop: float in [1, 2, 3]:
		follower.advance(1)
		near(follower.position.x, stop)
	same(heard, [[0, 1], [1, 1], [2, 1]])


func test_a_fastest_run_keeps_its_limits_in_the_world() -> void:
	var follower := on_line()
	follower.get_parent().scale = Vector3.ONE * 10
	follower.loop = false
	follower.profile = ArcwayProfile.new()
	follower.profile.kind = ArcwayProfile.KIND_FASTEST
	_listen(follower)
	follower.advance(2)
	near(follower.global_position.x, 10.0)
	near(follower.get_current_speed(), 10.0)
	follower.advance(9)
	near(follower.global_position.x, 97.5)
	follower.advance(5)
	follower.advance(5)
	same([heard, follower.progress_ratio], [["end"], 1.0])


func test_a_handler_that_frees_the_whole_path_gets_only_godots_own_error() -> void:
	for callback: int in [1, 2]:
		var follower := on_line(600)
		follower.process_callback = callback
		follower.markers = [1, 2]
		var parent := follower.get_parent()
		follower.marker_crossed.connect(
			func(_marker: int, _direction: int) -> void:
				follower.progress = 0
				parent.free(),
			CONNECT_ONE_SHOT
		)
		if callback == 2:
			follower.advance(0.01)
		await frames(3)
		refused("was freed")
		check(not is_instance_valid(parent))


func test_bad_values_are_refused() -> void:
	var follower := on_line(1)
	follower.progress = 2
	for key: String in ["progress", "speed", "h_offset", "v_offset"]:
		follower.set(key, NAN)
		refused(key)
	for key: String in ["rotation_mode", "process_callback"]:
		follower.set(key, 9)
		refused(key)
	follower.markers = [INF]
	refused("markers")
	follower.advance(INF)
	refused("delta")
	follower.advance(1e300)
	refused("travel")
	follower.profile = ArcwayProfile.new()
	follower.profile.duration = -1
	follower.advance(1)
	follower.advance(1)
	refused("duration")
	near(follower.position, Vector3(2, 0, 0))
	follower.profile = null
	_listen(follower)
	follower.advance(1e12)
	same(heard.size(), 1024)


func _listen(follower: Node) -> void:
	heard.clear()
	follower.marker_crossed.connect(
		func(marker: int, direction: int) -> void: heard.append([marker, direction])
	)
	follower.end_reached.connect(func() -> void: heard.append("end"))
