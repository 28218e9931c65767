extends SceneTree
## Plays the demo for a moment, and saves a picture to the file named after `--`.


func _initialize() -> void:
	root.add_child(load("res://demo/demo.tscn").instantiate())
	await create_timer(2.6).timeout
	await RenderingServer.frame_post_draw
	quit(root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0]))
