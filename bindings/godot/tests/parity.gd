extends "suite.gd"
## Scenes and scripts that were written for the built-in followers carry over.

const PAIRS := {"PathFollow2D": "ArcwayFollow2D", "PathFollow3D": "ArcwayFollow3D"}


func test_every_property_has_the_same_type_default_and_accessors() -> void:
	for theirs: String in PAIRS:
		var ours: String = PAIRS[theirs]
		var own := {}
		for property in ClassDB.class_get_property_list(ours, true):
			own[property.name] = property
		for property in ClassDB.class_get_property_list(theirs, true):
			var key: String = property.name
			same([own[key].type, own[key].usage], [property.type, property.usage], key)
			for fact: String in ["default_value", "getter", "setter"]:
				var method := "class_get_property_" + fact
				same(ClassDB.call(method, ours, key), ClassDB.call(method, theirs, key), key)


func test_every_method_and_constant_is_there() -> void:
	for theirs: String in PAIRS:
		var ours: String = PAIRS[theirs]
		var own := ClassDB.class_get_method_list(ours, true).map(_signature)
		for method in ClassDB.class_get_method_list(theirs, true):
			check(_signature(method) in own, method.name)
		for constant in ClassDB.class_get_integer_constant_list(theirs, true):
			for fact: String in ["class_get_integer_constant", "class_get_integer_constant_enum"]:
				same(ClassDB.call(fact, ours, constant), ClassDB.call(fact, theirs, constant))
	var pose := Transform3D(Basis.from_euler(Vector3(0.3, 1, 0.5)), Vector3.ONE)
	same(ArcwayFollow3D.correct_posture(pose, 1), PathFollow3D.correct_posture(pose, 1))


func test_progress_wraps_and_clamps_alike() -> void:
	var ours := on_line()
	var theirs: PathFollow3D = on(ours.get_parent().curve, PathFollow3D.new())
	for loop: bool in [true, false]:
		for progress: float in [3, 0, 10, 12.5, 20, -2, -10, 0, 1003]:
			for follower: Node3D in [ours, theirs]:
				follower.loop = loop
				follower.progress = progress
			near(ours.progress, theirs.progress, 1e-3, "progress %s" % progress)
			near(ours.progress_ratio, theirs.progress_ratio)


func test_scale_is_kept_and_a_still_sprite_keeps_its_rotation() -> void:
	var follower: ArcwayFollow3D = on(Curves.coaster(), ArcwayFollow3D.new())
	follower.scale = Vector3(1, 2, 3)
	for step in 100000:
		follower.progress += 0.37
	near(follower.scale, Vector3(1, 2, 3))
	var sprite: ArcwayFollow2D = on(Curves.flattened(Curves.track(4)), ArcwayFollow2D.new())
	sprite.rotates = false
	sprite.rotation = 1.0
	sprite.scale = Vector2(-2, 3)
	sprite.progress = 500
	near(sprite.rotation, 1.0)
	near(sprite.scale, Vector2(-2, 3))


func test_a_script_needs_only_its_first_line_changed() -> void:
	var script := GDScript.new()
	script.source_code = """extends ArcwayFollow3D
var mode: RotationMode = ROTATION_Y
@export var speed := 6.0
func _ready() -> void:
	rotation_mode = mode
	set_rotation_mode(PathFollow3D.ROTATION_XY)
func _process(delta: float) -> void:
	progress += speed * delta
"""
	# A script's own `speed` clashes with the node's, as the manual warns.
	check(script.reload() != OK)
	refused('Member "speed" redefined')
	script.source_code = script.source_code.replace("speed", "pace")
	same(script.reload(), OK)
	var follower: ArcwayFollow3D = on(Curves.track(2), script.new())
	await frames(10)
	near(follower.progress, 1.0, 0.11)
	same(follower.rotation_mode, ArcwayFollow3D.ROTATION_XY)


func test_a_saved_scene_comes_back_the_same() -> void:
	var follower: ArcwayFollow3D = on(Curves.coaster(), ArcwayFollow3D.new())
	follower.owner = follower.get_parent()
	follower.progress = 40
	follower.loop = false
	follower.markers = [3, 1]
	follower.playing = false
	follower.profile = ArcwayProfile.new()
	var scene := PackedScene.new()
	scene.pack(follower.get_parent())
	ResourceSaver.save(scene, "user://scene.tscn")
	ResourceLoader.load_threaded_request("user://scene.tscn")
	var copy: Node = ResourceLoader.load_threaded_get("user://scene.tscn").instantiate()
	add_child(copy)
	for key: String in ["progress", "loop", "markers", "playing", "position"]:
		same(copy.get_child(0).get(key), follower.get(key), key)


func _signature(method: Dictionary) -> Array:
	var types: Array = method.args.map(func(argument: Dictionary) -> int: return argument.type)
	return [method.name, method.return.type, types, method.flags & METHOD_FLAG_STATIC]
