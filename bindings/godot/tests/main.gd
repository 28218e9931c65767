extends SceneTree
## Runs every test_ method of every suite. An error that no test expects is a failure.

const Suite := preload("suite.gd")
const IN_GAME: Array[String] = [
	"parity", "agreement", "followers", "edits", "scenes", "paths", "homing", "crowds", "manual"
]


func _initialize() -> void:
	var errors := Suite.Errors.new()
	OS.add_logger(errors)
	await process_frame
	var passed := 0
	var failed := 0
	for file: String in ["editor"] if Engine.is_editor_hint() else IN_GAME:
		var script: GDScript = load("res://tests/%s.gd" % file)
		if not script.can_instantiate():
			failed += 1
			continue
		for method in script.get_script_method_list():
			if not method.name.begins_with("test_"):
				continue
			var suite: Suite = script.new()
			suite.errors = errors
			root.add_child(suite)
			await suite.call(method.name)
			await process_frame
			var problems := suite.failures + errors.take()
			if suite.checks == 0:
				problems.append("checked nothing")
			suite.free()
			for problem in problems.slice(0, 8):
				print("FAIL %s.%s: %s" % [file, method.name, problem])
			passed += int(problems.is_empty())
			failed += int(not problems.is_empty())
	OS.remove_logger(errors)
	print("%d passed, %d failed" % [passed, failed])
	quit(1 if failed else 0)
