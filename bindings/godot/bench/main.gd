extends SceneTree
## Times each operation from a script, beside the built-in way, on a short and a long curve.

const Curves := preload("../tests/curves.gd")
const CROWD := 10000


class Scripted:
	extends PathFollow3D

	var speed := 6.0

	func _process(delta: float) -> void:
		progress += speed * delta


func _initialize() -> void:
	await process_frame
	print("%-34s %12s %12s %8s" % ["ns each", "built in", "arcway", "ratio"])
	for segments: int in [4, 64, 512]:
		var path := Path3D.new()
		var flat := Path2D.new()
		path.curve = Curves.track(segments)
		flat.curve = Curves.flattened(path.curve)
		root.add_child(path)
		root.add_child(flat)
		print("%d segments, %d m" % [segments, path.curve.get_baked_length()])
		_progress("3D", path, PathFollow3D.new(), ArcwayFollow3D.new())
		_progress("2D", flat, PathFollow2D.new(), ArcwayFollow2D.new())
		_by_itself(path)
		_queries(path.curve)
		_crowd(path)
		_rebake(path)
		path.free()
		flat.free()
	_speed_error("a straight line", Curves.through([Vector3.ZERO, Vector3(10, 0, 0)]), 0.002)
	_speed_error("the 64-segment track", Curves.track(), 0.05)
	quit()


## Takes turns, and keeps the best time of each. A job does `count` operations.
func _race(title: String, count: int, theirs: Callable, ours: Callable) -> void:
	var best: Array[float] = [INF, INF]
	for turn in 30:
		var start := Time.get_ticks_usec()
		(ours if turn % 2 else theirs).call()
		best[turn % 2] = minf(best[turn % 2], (Time.get_ticks_usec() - start) * 1e3 / count)
	print("  %-32s %12.0f %12.0f %7.1fx" % [title, best[0], best[1], best[0] / best[1]])


func _progress(title: String, path: Node, theirs: Node, ours: Node) -> void:
	var step: float = path.curve.get_baked_length() / 2000
	var job := func(follower: Node) -> void:
		for index in 2000:
			follower.progress = index * step
	path.add_child(theirs)
	path.add_child(ours)
	_race("set progress, " + title, 2000, job.bind(theirs), job.bind(ours))
	var ratio := func(follower: Node) -> void:
		for index in 2000:
			follower.progress_ratio = index / 2000.0
	_race("set progress_ratio, " + title, 2000, ratio.bind(theirs), ratio.bind(ours))
	var push := func() -> void:
		for index in 2000:
			theirs.progress += step
	var advance := func() -> void:
		for index in 2000:
			ours.advance(1.0)
	ours.speed = step
	_race("move by speed, " + title, 2000, push, advance)
	theirs.free()
	ours.free()


func _by_itself(path: Path3D) -> void:
	var theirs := Scripted.new()
	var ours := ArcwayFollow3D.new()
	var tick := func(follower: Node, what: int) -> void:
		for index in 2000:
			follower.notification(what)
		# No frame passes here, so signals would pile up at the end of the path.
		follower.progress = 0
	ours.speed = theirs.speed
	path.add_child(theirs)
	path.add_child(ours)
	var scripted := tick.bind(theirs, Node.NOTIFICATION_PROCESS)
	_race("move by itself, 3D", 2000, scripted, tick.bind(ours, Node.NOTIFICATION_INTERNAL_PROCESS))
	ours.profile = ArcwayProfile.new()
	ours.profile.duration = 1e4
	_race(
		"the same, by a profile",
		2000,
		scripted,
		tick.bind(ours, Node.NOTIFICATION_INTERNAL_PROCESS)
	)
	theirs.free()
	ours.free()


func _queries(curve: Curve3D) -> void:
	var path := ArcwayPath.from_curve(curve)
	var distances := PackedFloat64Array()
	var points := PackedVector3Array()
	seed(1)
	for index in 2000:
		distances.append(randf() * path.length())
	for index in 50:
		points.append(path.position(distances[index]) + Vector3(randfn(0, 5), 1, randfn(0, 5)))
	var sample := func() -> void:
		for distance in distances:
			curve.sample_baked(distance, true)
	var position := func() -> void:
		for distance in distances:
			path.position(distance)
	var sample_with_rotation := func() -> void:
		for distance in distances:
			curve.sample_baked_with_rotation(distance, true, true)
	var frame := func() -> void:
		for distance in distances:
			path.frame(distance)
	var closest_offset := func() -> void:
		for point in points:
			curve.get_closest_offset(point)
	var closest_distance := func() -> void:
		for point in points:
			path.closest_distance(point)
	_race("position", 2000, sample, position)
	_race("frame", 2000, sample_with_rotation, frame)
	_race("positions, in a batch", 2000, sample, path.positions.bind(distances))
	_race("closest point", 50, closest_offset, closest_distance)


func _crowd(path: Path3D) -> void:
	var followers: Array[PathFollow3D] = []
	for index in CROWD:
		followers.append(PathFollow3D.new())
		path.add_child(followers[index])
		followers[index].progress_ratio = float(index) / CROWD
	var crowd := ArcwayCrowd3D.new()
	crowd.multimesh = MultiMesh.new()
	crowd.multimesh.mesh = BoxMesh.new()
	path.add_child(crowd)
	crowd.spread(CROWD, 6)
	var each := func() -> void:
		for follower in followers:
			follower.progress += 0.1
	_race("crowd of 10,000", CROWD, each, crowd.advance.bind(1 / 60.0))
	crowd.end_reached.connect(func(_follower: int) -> void: pass)
	_race("the same, with signals", CROWD, each, crowd.advance.bind(1 / 60.0))
	for index in range(path.get_child_count(), 0, -1):
		path.get_child(index - 1).free()


func _rebake(path: Path3D) -> void:
	var other := Path3D.new()
	other.curve = path.curve.duplicate()
	other.add_child(ArcwayFollow3D.new())
	root.add_child(other)
	path.add_child(PathFollow3D.new())
	var job := func(parent: Path3D) -> void:
		parent.curve.set_point_position(2, parent.curve.get_point_position(2) + Vector3.UP * 0.01)
		parent.get_child(0).progress += 1.0
	_race("rebake after an edit", 1, job.bind(path), job.bind(other))
	other.free()


func _speed_error(title: String, curve: Curve3D, stride: float) -> void:
	var path := Path3D.new()
	path.curve = curve
	root.add_child(path)
	var errors := [title]
	for follower: Node3D in [PathFollow3D.new(), ArcwayFollow3D.new()]:
		path.add_child(follower)
		errors.append(100 * Curves.speed_error(follower, curve.get_baked_length(), stride))
	print("worst speed error on %s: built in %.3f%%, arcway %.3f%%" % errors)
	path.free()
