@tool
extends Node
## Checks, and the scenes that many tests start from.

const Curves := preload("curves.gd")

var errors: Errors
var failures := PackedStringArray()
var checks := 0


class Errors:
	extends Logger

	var _messages := PackedStringArray()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		_messages.append(code + rationale)

	func take() -> PackedStringArray:
		var taken := _messages
		_messages = PackedStringArray()
		return taken


func check(holds: bool, what := "") -> void:
	checks += 1
	if not holds:
		var frames := get_stack().filter(
			func(frame: Dictionary) -> bool: return not frame.source.ends_with("suite.gd")
		)
		failures.append("line %s: %s" % [frames[0].line if frames else "?", what])


func same(actual: Variant, expected: Variant, what := "") -> void:
	check(actual == expected, "%s is %s, not %s" % [what, actual, expected])


func near(actual: Variant, expected: Variant, within := 1e-4, what := "") -> void:
	var gap: Variant = actual - expected
	var size: float = absf(gap) if gap is float else gap.length()
	check(size <= within, "%s is %s, not %s" % [what, actual, expected])


## Checks that there has just been one error, which holds these words.
func refused(words: String) -> void:
	var logged := errors.take()
	check(logged.size() == 1 and words in logged[0], "wanted '%s' in %s" % [words, logged])


func frames(count: int) -> void:
	for frame in count:
		await get_tree().process_frame


## Puts the child under a new Path2D or Path3D with this curve, and returns it.
func on(curve: Resource, child: Node) -> Node:
	var parent: Node
	if child is Node2D:
		parent = Path2D.new()
	else:
		parent = Path3D.new()
	parent.curve = curve
	parent.add_child(child)
	add_child(parent)
	return child


## A follower that moves only when told, along X from 0 to 10 with default handles.
func on_line(speed := 0.0) -> ArcwayFollow3D:
	var follower := ArcwayFollow3D.new()
	follower.process_callback = ArcwayFollow3D.PROCESS_CALLBACK_MANUAL
	follower.speed = speed
	return on(Curves.through([Vector3.ZERO, Vector3(10, 0, 0)]), follower)
