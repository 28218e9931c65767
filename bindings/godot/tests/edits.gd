extends "suite.gd"
## Curves and parents that change, or are not there.


func test_a_follower_keeps_its_place() -> void:
	var follower := on_line()
	var curve: Curve3D = follower.get_parent().curve
	follower.progress = 4
	curve.add_point(Vector3(0, 5, 0), Vector3.ZERO, Vector3.ZERO, 0)
	near(follower.progress, 9.0)
	curve.add_point(Vector3(10, 5, 0))
	near(follower.progress_ratio, 0.45)
	follower.progress += 1
	near(follower.position, Vector3(5, 0, 0))
	curve.set_point_position(2, Vector3(20, 0, 0))
	await frames(1)
	near(follower.position, Vector3(10, 0, 0))


func test_refilling_a_curve_loses_nothing() -> void:
	var curve := Curves.through([Vector2.ZERO, Vector2(10, 0), Vector2(20, 0)])
	var follower: ArcwayFollow2D = on(curve, ArcwayFollow2D.new())
	follower.progress = 15
	curve.clear_points()
	for x: float in [0, 10, 20]:
		curve.add_point(Vector2(x, 3))
	await frames(1)
	near(follower.position, Vector2(15, 3))


func test_another_curve_keeps_the_distance() -> void:
	var solid := on_line()
	var flat: ArcwayFollow2D = on(
		Curves.through([Vector2.ZERO, Vector2(9, 0)]), ArcwayFollow2D.new()
	)
	solid.progress = 4
	flat.progress = 4
	await frames(2)
	solid.get_parent().curve = Curves.through([Vector3.ZERO, Vector3(0, 0, 50)])
	flat.get_parent().curve = Curves.through([Vector2.ZERO, Vector2(0, 50)])
	await frames(2)
	near(solid.position, Vector3(0, 0, 4))
	near(flat.position, Vector2(0, 4))
	flat.get_parent().curve = Curves.through([Vector2.ZERO, Vector2(-50, 0)])
	flat.progress = 30
	near(flat.position, Vector2(-30, 0))


func test_followers_share_a_bake() -> void:
	var first := on_line()
	var curve: Curve3D = first.get_parent().curve
	var second: ArcwayFollow3D = on(curve, ArcwayFollow3D.new())
	var before := first.get_baked_path()
	check(before.shares_bake_with(second.get_baked_path()))
	curve.bake_interval = 1
	check(before.shares_bake_with(second.get_baked_path()))
	curve.add_point(Vector3.ONE)
	check(not before.shares_bake_with(second.get_baked_path()))
	check(first.get_baked_path().shares_bake_with(second.get_baked_path()))


func test_curves_with_no_length_are_harmless() -> void:
	var one := Vector3.ONE
	for curve: Curve3D in [null, Curve3D.new(), Curves.through([one]), Curves.through([one, one])]:
		var follower: ArcwayFollow3D = on(curve, ArcwayFollow3D.new())
		follower.speed = 1
		follower.progress = 3
		follower.progress_ratio = 0.5
		refused("progress_ratio")
		await frames(2)
		same([follower.transform, follower.progress_ratio], [Transform3D(), 0.0])
		same(follower.get_baked_path(), null)


func test_a_bad_point_is_reported_once_and_can_be_mended() -> void:
	var follower := on_line(1)
	var curve: Curve3D = follower.get_parent().curve
	follower.progress = 4
	curve.set_point_position(1, Vector3(NAN, 0, 0))
	follower.advance(1)
	follower.advance(1)
	refused("points")
	curve.set_point_position(1, Vector3(0, 10, 0))
	follower.advance(1)
	near(follower.position, Vector3(0, 5, 0))


func test_straight_up_has_a_frame_in_every_mode() -> void:
	var curve := Curves.through([Vector3.ZERO, Vector3.UP])
	var follower: ArcwayFollow3D = on(curve, ArcwayFollow3D.new())
	for mode in 5:
		follower.rotation_mode = mode
		near(follower.basis.determinant(), 1.0)


func test_it_outlives_its_parent_and_joins_another() -> void:
	var follower := on_line(1)
	var parent := follower.get_parent()
	parent.curve.add_point(Vector3.ONE)
	follower.reparent(self)
	parent.free()
	follower.progress = 3
	follower.advance(1)
	await frames(1)
	remove_child(follower)
	follower.advance(1)
	on(Curves.through([Vector3.ZERO, Vector3(0, 0, 9)]), follower)
	near(follower.position, Vector3(0, 0, 3))
