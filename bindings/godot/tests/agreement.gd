extends "suite.gd"
## Compares with the built-in followers on whole curves. They sample a polyline, so each difference
## must be explained by it: it has to vanish as Godot's bake interval shrinks.

const SAMPLES := 101


func test_made_up_curves() -> void:
	var level := Curves.coaster()
	level.up_vector_enabled = false
	var cornered := Curves.coaster()
	cornered.set_point_in(0, Vector3(5, 0, 4))
	_compare("coaster", Curves.coaster())
	_compare("no up vector", level)
	_compare("closed at a corner", cornered)
	_compare("track", Curves.track(8))
	_compare("flat track", Curves.flattened(Curves.track(8)))


func test_real_curves() -> void:
	var curves := Curves.real()
	same(curves.size(), 14 if OS.get_environment("ARCWAY_DATA") else 0)
	for title in curves:
		_compare(title, curves[title])


func test_speed_is_true_on_a_line_with_default_handles() -> void:
	var ours := on_line()
	check(Curves.speed_error(ours, 10.0, 0.01) < 1e-3)
	check(Curves.speed_error(on(ours.get_parent().curve, PathFollow3D.new()), 10.0, 0.01) > 0.3)


func _compare(title: String, curve: Resource) -> void:
	var fine: Resource = curve.duplicate()
	fine.bake_interval /= 50.0
	var coarse_gaps := _gaps(curve)
	var fine_gaps := _gaps(fine)
	print(
		(
			"%-26s position %.5f -> %.5f, angle %.5f -> %.5f"
			% [title, coarse_gaps.x, fine_gaps.x, coarse_gaps.y, fine_gaps.y]
		)
	)
	var short: float = ArcwayPath.from_curve(curve).length() - curve.get_baked_length()
	check(short > -1e-3, "%s: chords cannot be longer than the curve" % title)
	check(coarse_gaps.x < short + curve.bake_interval / 2.0, "%s: position" % title)
	check(fine_gaps.x < curve.bake_interval / 20.0, "%s: finely baked position" % title)
	check(fine_gaps.y < 0.01, "%s: finely baked angle" % title)


## The largest gaps in position and in angle, over every mode.
func _gaps(curve: Resource) -> Vector2:
	var flat := curve is Curve2D
	var ours: Node = on(curve, ClassDB.instantiate("ArcwayFollow2D" if flat else "ArcwayFollow3D"))
	var theirs: Node = on(curve, ClassDB.instantiate("PathFollow2D" if flat else "PathFollow3D"))
	var worst := Vector2.ZERO
	for mode in _modes(flat):
		for follower: Node in [ours, theirs]:
			for key: String in mode:
				follower.set(key, mode[key])
		for sample in SAMPLES:
			ours.progress_ratio = (sample + 0.37) / SAMPLES
			theirs.progress = ours.progress
			var angle: float = (
				absf(angle_difference(ours.rotation, theirs.rotation))
				if flat
				else maxf(
					ours.basis.y.angle_to(theirs.basis.y), ours.basis.z.angle_to(theirs.basis.z)
				)
			)
			# The offsets are 0.5 long, so a turn moves them by at most half its angle.
			var gap: float = ours.position.distance_to(theirs.position) - angle / 2.0
			worst = worst.max(Vector2(gap, angle))
	return worst


func _modes(flat: bool) -> Array[Dictionary]:
	var modes: Array[Dictionary] = []
	for choice in 2 if flat else 20:
		var mode := {"h_offset": 0.3, "v_offset": -0.4}
		if flat:
			mode.rotates = choice == 1
		else:
			mode.rotation_mode = choice >> 2
			mode.tilt_enabled = choice & 1 != 0
			mode.use_model_front = choice & 2 != 0
		modes.append(mode)
	return modes
