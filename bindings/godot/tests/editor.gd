@tool
extends "suite.gd"
## What happens inside the real editor.


func test_change_type_then_edit_the_curve() -> void:
	var path := Path3D.new()
	path.curve = Curves.through([Vector3.ZERO, Vector3(10, 0, 0)])
	path.name = "Path"
	var old := PathFollow3D.new()
	path.add_child(old)
	old.name = "Follower"
	old.owner = path
	var settings := {"progress": 4.0, "h_offset": 1.0, "rotation_mode": 1, "loop": false}
	for key: String in settings:
		old.set(key, settings[key])
	var scene := PackedScene.new()
	scene.pack(path)
	path.free()
	ResourceSaver.save(scene, "res://edited.tscn")
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(1)
	EditorInterface.open_scene_from_path("res://edited.tscn")
	await frames(5)
	path = EditorInterface.get_edited_scene_root()
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var follower := ArcwayFollow3D.new()
	follower.name = "Follower"
	dock.call("replace_node", path.get_child(0), follower, true, true)
	for key: String in settings:
		same(follower.get(key), settings[key], key)
	near(follower.position, Vector3(4, 0, 1))
	follower.speed = 5
	path.curve.add_point(Vector3(-5, 0, 0), Vector3.ZERO, Vector3.ZERO, 0)
	await frames(5)
	near(follower.progress, 9.0)
	near(follower.position, Vector3(4, 0, 1))


func test_the_scene_dock_shows_warnings() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var stray := ArcwayFollow2D.new()
	var crowd := ArcwayCrowd3D.new()
	var missile := ArcwayHoming3D.new()
	missile.flying = true
	for node: Node in [stray, crowd, missile]:
		scene.add_child(node)
		node.owner = scene
	scene.get_child(0).profile = ArcwayProfile.new()
	scene.get_child(0).profile.duration = -1
	var shown := await _warnings()
	for words: String in ["child of a Path2D", "multimesh", "target", "duration"]:
		check(words in shown, words + " in " + shown)
	check("no length" not in shown)
	scene.curve.clear_points()
	check("no length" in await _warnings())


func test_the_inspector_shows_only_the_settings_of_one_kind() -> void:
	var shape := ArcwayTrajectory.new()
	shape.kind = ArcwayTrajectory.KIND_SPLINE
	var shown := []
	for property in shape.get_property_list():
		if property.usage & PROPERTY_USAGE_EDITOR:
			shown.append(property.name)
	check("offsets" in shown and "waves" not in shown)


func test_the_help_has_every_class() -> void:
	var editor := EditorInterface.get_script_editor()
	var deadline := Time.get_ticks_msec() + 60000
	var pages := {
		"ArcwayFollow3D": "at true speed",
		"ArcwayFollow2D": "emits no signals",
		"ArcwayPath": "At a corner it is the one leaving",
		"ArcwayProfile": "grip in bends",
		"ArcwayTrajectory": "makes a lob",
		"ArcwayHoming2D": "What to chase",
		"ArcwayHoming3D": "lands exactly",
		"ArcwayCrowd2D": "Follower i is",
		"ArcwayCrowd3D": "evenly spaced",
	}
	for title: String in pages:
		var text := ""
		# The help is gathered on another thread.
		while pages[title] not in text and Time.get_ticks_msec() < deadline:
			editor.goto_help("class_name:" + title)
			await frames(3)
			for label in editor.find_children("*", "RichTextLabel", true, false):
				text += label.get_parsed_text()
		check(pages[title] in text, title)


func _warnings() -> String:
	await get_tree().create_timer(1.5).timeout
	var dock := get_tree().root.find_children("*", "SceneTreeDock", true, false)[0]
	var text := ""
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return text
