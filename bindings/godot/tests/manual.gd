extends "suite.gd"
## Runs the scripts in the manual, and the demo.


func test_the_recipes_do_what_they_say() -> void:
	var page := FileAccess.get_file_as_string("res://addons/arcway/manual.md")
	var recipes: Array[Node] = []
	for found in RegEx.create_from_string("(?s)```gdscript\n(.*?)```").search_all(page):
		var script := GDScript.new()
		script.source_code = found.get_string(1)
		same(script.reload(), OK)
		recipes.append(script.new())
		add_child(recipes[-1])
	same(recipes.size(), 3)
	await frames(20 * 60)
	same([recipes[0].lives, recipes[0].wave.get_count()], [0, 0], "the wave")
	check(recipes[1].hits > 10, "the missiles")
	same(recipes[2].shots, 3, "the rail")


func test_the_demo_runs() -> void:
	var demo: Node = load("res://demo/demo.tscn").instantiate()
	add_child(demo)
	await frames(300)
	check(demo.hits > 0)


func test_the_benchmark_compiles() -> void:
	check(load("res://bench/main.gd").can_instantiate())
