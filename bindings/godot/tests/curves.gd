@tool
## Curves to test and time on.


static func through(points: Array) -> Resource:
	var curve: Resource
	if points[0] is Vector2:
		curve = Curve2D.new()
	else:
		curve = Curve3D.new()
	for point: Variant in points:
		curve.add_point(point)
	return curve


## A smooth, seeded chain of cubics with a mean step of 31 m. 64 of them are about 2 km.
static func track(segments := 64) -> Curve3D:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var curve := Curve3D.new()
	var position := Vector3.ZERO
	var heading := 0.0
	var step := 31.0
	for index in segments + 1:
		var direction := Vector3(cos(heading), random.randf_range(-0.1, 0.1), sin(heading))
		var arrive := -direction * step * random.randf_range(0.2, 0.45)
		step = 31.0 * random.randf_range(0.4, 1.6)
		curve.add_point(position, arrive, direction * step * random.randf_range(0.2, 0.45))
		var turn := random.randf_range(-0.9, 0.9)
		position += direction.rotated(Vector3.UP, -turn / 2.0) * step
		heading += turn
	return curve


static func flattened(curve: Curve3D) -> Curve2D:
	var flat := Curve2D.new()
	for index in curve.point_count:
		var at := curve.get_point_position(index)
		var arrive := curve.get_point_in(index)
		var leave := curve.get_point_out(index)
		flat.add_point(
			Vector2(at.x, at.z) * 10,
			Vector2(arrive.x, arrive.z) * 10,
			Vector2(leave.x, leave.z) * 10
		)
	return flat


## A closed, banked ring that climbs and dips, so that it has a twist to spread.
static func coaster() -> Curve3D:
	var curve := Curve3D.new()
	var heights: Array[float] = [0, 9, 2, 12, -3, 4]
	for index in 6:
		var out := Vector3.RIGHT.rotated(Vector3.UP, index * TAU / 6)
		var leave := Vector3.UP.cross(out) * 7 + Vector3.UP * (index % 3 - 1) * 3
		curve.add_point(out * 20 + Vector3.UP * heights[index], -leave, leave)
		curve.set_point_tilt(index, 0.2 * index)
	curve.closed = true
	return curve


## Every curve in the scenes of $ARCWAY_DATA/godot, by name. The engine itself parses them.
static func real() -> Dictionary[String, Resource]:
	var curves: Dictionary[String, Resource] = {}
	if not OS.get_environment("ARCWAY_DATA"):
		return curves
	var folder := OS.get_environment("ARCWAY_DATA").path_join("godot")
	var block := RegEx.create_from_string(r'(?s)\[sub_resource type="(Curve[23]D)".*?\](.*?)\n\[')
	for file in DirAccess.get_files_at(folder):
		var text := FileAccess.get_file_as_string(folder.path_join(file)).replace("\n[", "\n[\n[")
		for found in block.search_all(text):
			var copy := FileAccess.open("user://curve.tres", FileAccess.WRITE)
			copy.store_string(
				'[gd_resource type="%s" format=3]\n[resource]%s' % Array(found.strings.slice(1))
			)
			copy.close()
			curves["%s %d" % [file.get_basename(), curves.size()]] = ResourceLoader.load(
				"user://curve.tres", "", ResourceLoader.CACHE_MODE_IGNORE
			)
	return curves


## The most that a follower's speed is off, as a share, in equal steps of progress.
static func speed_error(follower: Node3D, length: float, stride: float) -> float:
	var worst := 0.0
	follower.progress = 0.0
	for step in range(1, int(length / stride)):
		var before := follower.position
		follower.progress = step * stride
		worst = maxf(worst, absf(follower.position.distance_to(before) / stride - 1.0))
	return worst
