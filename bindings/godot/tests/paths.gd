extends "suite.gd"
## ArcwayPath, on an L whose answers are plain: 10 along X, then 10 along Y.

const CORNERS: Array[Vector2] = [Vector2.ZERO, Vector2(10, 0), Vector2(10, 10)]

var path := ArcwayPath.from_points(CORNERS, ArcwayPath.KIND_POLYLINE)


func test_samples() -> void:
	near(path.length(), 20.0)
	near(path.position(14), Vector3(10, 4, 0))
	near(path.position_2d(99), Vector2(10, 10))
	near(path.tangent(14), Vector3.UP)
	near(path.tangent_2d(3), Vector2.RIGHT)
	near(path.normal(3), Vector2.DOWN)
	near(path.heading(14), PI / 2)
	check(path.frame_2d(14).is_equal_approx(Transform2D(PI / 2, Vector2(10, 4))))
	near(path.frame(3).basis.z, -path.frame(3, true).basis.z)
	near(path.parameter(15), 1.5)
	near(path.distance(1), 10.0)
	var rounded := ArcwayPath.from_points(CORNERS, ArcwayPath.KIND_ROUNDED_POLYLINE, false, 2)
	near(rounded.length(), 16 + PI)
	near(rounded.curvature(9).length(), 0.5, 0.01)
	near(rounded.kinematics(9, 4).acceleration.length(), 8.0, 0.1)


func test_proximity() -> void:
	near(path.closest_distance(Vector2(13, 4)), 14.0)
	near(path.closest(Vector3(3, 0, 2)).gap, 2.0)
	near(path.closest_within(Vector2(13, 4), 0, 5).position, Vector2(5, 0))
	near(path.closest_distances([Vector2(1, 1), Vector2(13, 4)])[1], 14.0)
	near(path.ahead(7, 5), 14.0)
	near(path.ahead_of(Vector2(0, 3), 0, 5), 4.0)
	near(path.stretches_within(Vector2(5, -3), 5)[0], Vector2(1, 9))
	check(path.bounds_2d().is_equal_approx(Rect2(0, 0, 10, 10)))
	near(path.bounds().size, Vector3(10, 10, 0))
	same(Array(path.polyline_2d(0.1)), CORNERS)
	same(path.polyline(0.1).size(), 3)


func test_batches_match_single_calls() -> void:
	var ring := ArcwayPath.from_curve(Curves.coaster())
	var distances := PackedFloat64Array(range(-20, 200, 3))
	for query: String in [
		"position", "tangent", "curvature", "heading", "normal", "position_2d", "tangent_2d"
	]:
		var all: Variant = ring.call(
			query.replace("_", "s_") if "_" in query else query + "s", distances
		)
		for index in distances.size():
			near(all[index], ring.call(query, distances[index]), 1e-6, query)
	var floats := ring.transforms([5, 50])
	near(Vector3(floats[13], floats[17], floats[21]), ring.frame(50).basis.y)
	same(Array(path.transforms_2d([3])), [1.0, 0.0, 0.0, 3.0, 0.0, 1.0, 0.0, 0.0])
	same(Array(path.even_points_2d(3)), CORNERS)
	near(ring.even_points(4)[2], ring.position(ring.length() / 2))


func test_derived_paths() -> void:
	near(path.slice(5, 12).length(), 7.0)
	near(path.slice(5, 12).to_parent(1).distance, 6.0)
	near(path.reversed().from_parent(0, 3), 17.0)
	near(path.offset_2d(-1).length(), 20 + PI / 2)
	near(path.offset(0, 2).position(1), Vector3(1, 0, 2))
	near(path.transformed_2d(Transform2D().scaled(Vector2(2, 3))).length(), 50.0)
	near(path.transformed(Transform3D().translated(Vector3.ONE)).position(0), Vector3.ONE)
	near(ArcwayPath.join([path.slice(0, 2), path.slice(5, 20)]).length(), 20.0)


func test_rebaking() -> void:
	var curve := Curves.track(8)
	var before := ArcwayPath.from_curve(curve, 1e-3)
	curve.set_point_position(0, Vector3(-30, 0, 0))
	var after := before.rebake(curve)
	same(after.data, ArcwayPath.from_curve(curve, 1e-3).data)
	check(after.report().max_error <= 1e-3)
	near(after.position(before.map_distance(after, 150)), before.position(150), 2e-3)


func test_saving_and_loading() -> void:
	var ring := ArcwayPath.from_curve(Curves.coaster())
	for file: String in ["user://path.tres", "user://path.res"]:
		same(ResourceSaver.save(ring, file), OK)
		var copy: ArcwayPath = load(file)
		same([copy.frame(33), copy.is_closed()], [ring.frame(33), true])
	same(ring.duplicate().report().version, ring.report().version)
	var length := ring.length()
	ring.data = ring.data.slice(0, 100)
	refused("Arcway")
	same(ring.length(), length)


func test_it_loads_the_playgrounds_download() -> void:
	var square := ArcwayPath.new()
	square.data = FileAccess.get_file_as_bytes("res://tests/download.arcway")
	near(square.length(), 272 + 32 * PI)
	near(square.closest(Vector2(120, 50)).position, Vector2(100, 50))


func test_threads_may_share_it() -> void:
	var task := WorkerThreadPool.add_group_task(
		func(index: int) -> void: assert(path.position(index % 10).x == index % 10), 20000
	)
	WorkerThreadPool.wait_for_group_task_completion(task)
	same(errors.take().size(), 0)


func test_queries_follow_the_data_typed_or_not() -> void:
	var typed := ArcwayPath.from_points([Vector3.ZERO, Vector3(0, 0, 9)])
	var untyped: Variant = typed
	near(untyped.position(2), Vector3(0, 0, 2))
	same([untyped.frame(2), untyped.frame(2, true)], [typed.frame(2), typed.frame(2, true)])
	near(typed.frame(2).basis.z, -typed.frame(2, true).basis.z)
	typed.data = ArcwayPath.from_points([Vector3.ZERO, Vector3(9, 0, 0)]).data
	near(typed.position(2), Vector3(2, 0, 0))
	typed.data = []
	same(typed.position(2), Vector3.ZERO)
	refused("empty")
	# A new resource often has the address of one just freed.
	for turn in 20:
		ArcwayPath.from_points([Vector3.ONE, Vector3.UP])
		same(ArcwayPath.new().position(0), Vector3.ZERO)
		refused("empty")


func test_bad_arguments() -> void:
	for case: Array in [
		["from_curve", [null], "null"],
		["from_curve", [Curve3D.new()], "two points"],
		["from_curve", [Curve.new()], "Curve2D or Curve3D"],
		["from_curve", [Curves.track(1), -1.0], "tolerance"],
		["from_points", [[]], "points"],
		["from_points", [[1, 2]], "Vector2 or Vector3"],
		["from_points", [CORNERS, 77], "kind"],
		["closest", [Vector3.INF], "point"],
		["closest_distances", ["here"], "points"],
		["positions", [PackedFloat64Array([NAN])], "distances"],
		["even_points", [-1], "count"],
		["even_points", [1 << 40], "count"],
		["polyline", [0.0], "tolerance"],
		["channel", [0, 1.0], "channel"],
		["join", [[path, null]], "parts"],
		["map_distance", [null, 1.0], "edited"],
	]:
		check(not path.callv(case[0], case[1]), case[0])
		refused(case[2])
	same(ArcwayPath.new().position(1), Vector3.ZERO)
	refused("empty")
