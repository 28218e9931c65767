extends "suite.gd"
## ArcwayTrajectory, and the nodes that fly it.

var arrivals := 0


func test_each_kind_has_its_shape() -> void:
	var shape := ArcwayTrajectory.new()
	near(shape.offset(0.25), sin(PI / 4))
	shape.kind = ArcwayTrajectory.KIND_POLYNOMIAL
	near(shape.position(Vector2.ZERO, Vector2(8, 0), Vector2(0, 3), 0.5), Vector2(4, 3))
	near(shape.velocity(Vector3.ZERO, Vector3.RIGHT, Vector3.UP, 0), Vector3(1, 4, 0))
	near(shape.bake(Vector3.ZERO, Vector3.RIGHT, Vector3.UP).bounds().size.y, 1.0)
	shape.kind = ArcwayTrajectory.KIND_SPLINE
	shape.offsets = [2, 5, 1]
	near(shape.offset(0.5), 5.0)
	shape.kind = ArcwayTrajectory.KIND_RANDOM_SPLINE
	shape.seed = 7
	ResourceSaver.save(shape, "user://shape.tres")
	same(load("user://shape.tres").offset(0.3), shape.offset(0.3))
	shape.count = -1
	refused("count")
	same(shape.count, 3)


func test_it_lands_on_a_moving_target_at_constant_speed() -> void:
	for flat: bool in [true, false]:
		var missile := _missile(flat)
		var target: Node = missile.target
		var swing := 0.0
		for step in 1000:
			var before: Variant = missile.global_position
			target.position.x += 0.02
			missile.advance(0.01)
			if not missile.flying:
				break
			var moved: Variant = missile.global_position - before
			near(moved.length(), 0.1, 2e-4)
			near(missile.transform.x if flat else -missile.basis.z, moved.normalized(), 0.1)
			swing = maxf(swing, absf(missile.position[1 if flat else 2]))
		same(missile.global_position, target.global_position)
		check(swing > 0.5)
	same(arrivals, 2)


func test_a_freed_target_ends_the_flight_where_it_was() -> void:
	var missile := _missile(false)
	missile.speed = 200
	missile.target.free()
	await frames(20)
	same([missile.position, missile.target, arrivals], [Vector3(20, 0, 0), null, 1])


func test_bad_values_leave_it_where_it_is() -> void:
	var missile := _missile(false)
	missile.target = null
	missile.target_position = Vector3.INF
	await frames(3)
	refused("Arcway")
	same(missile.position, Vector3.ZERO)
	missile.target_position = Vector3.ZERO
	missile.advance(0.1)
	same([arrivals, missile.basis.is_finite()], [1, true])


func _missile(flat: bool) -> Node:
	var missile: Node = ClassDB.instantiate("ArcwayHoming2D" if flat else "ArcwayHoming3D")
	var target: Node = ClassDB.instantiate("Node2D" if flat else "Node3D")
	add_child(missile)
	add_child(target)
	target.position.x = 20
	missile.trajectory = ArcwayTrajectory.new()
	missile.target = target
	missile.speed = 10
	missile.arrived.connect(func() -> void: arrivals += 1)
	missile.launch()
	return missile
