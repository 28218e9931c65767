extends Node3D
## A crowd on a road, a train that brakes for bends, and missiles that chase the train.

const LAUNCHERS: Array[Vector3] = [Vector3(19, 2.5, 0), Vector3(2, 2.5, 20)]
const LANE_COLOURS: Array[Color] = [
	Color("35c9d9"), Color("5b9dff"), Color("a98bff"), Color("ff7eb6"), Color("ffb454")
]

@export var weave: ArcwayTrajectory

var hits := 0
var _carriages: Array[ArcwayFollow3D] = []

@onready var _engine: ArcwayFollow3D = $Rail/Engine
@onready var _traffic: ArcwayCrowd3D = $Road/Traffic


func _ready() -> void:
	_box(self, Vector3(400, 1, 400), Color("1d2a3a")).position.y = -0.6
	_build_road()
	_build_rail()
	_box(_engine, Vector3(1.7, 1.5, 2.6), Color("ff5340")).position.y = 0.9
	for index in 6:
		var carriage := ArcwayFollow3D.new()
		_box(carriage, Vector3(1.6, 1.1, 2.3), Color("f2b632")).position.y = 0.7
		$Rail.add_child(carriage)
		_carriages.append(carriage)
	for launcher in LAUNCHERS:
		_box(self, Vector3(2, 2.5, 2), Color("8593a8")).position = launcher * Vector3(1, 0.5, 1)
		create_tween().set_loops().tween_callback(_fire.bind(launcher)).set_delay(0.9)


func _process(_delta: float) -> void:
	_couple.call_deferred()


func _couple() -> void:
	for index in _carriages.size():
		_carriages[index].progress = _engine.progress - 2.9 * (index + 1)


func _build_road() -> void:
	var road := _traffic.get_baked_path()
	_sweep(road, Vector3(6.4, 0.1, 0.6), 0.25, Color("0e141d"))
	seed(1)
	for lane in LANE_COLOURS.size():
		for place in 110:
			var travel := (place + randf() * 0.3) * road.length() / 110
			var car := _traffic.add(travel, 7.0 - lane, (lane - 2) * 1.1)
			_traffic.multimesh.set_instance_color(car, LANE_COLOURS[lane].darkened(randf() * 0.3))


func _build_rail() -> void:
	var rail := _engine.get_baked_path()
	_sweep(rail, Vector3(2, 0.1, 0.3), 1.0, Color("8593a8"))
	for side: float in [-0.7, 0.7]:
		_sweep(rail.offset(side, 0.1), Vector3(0.2, 0.2, 0.4), 0.3, Color("e8edf5"))
	for top in rail.even_points(22):
		_box(self, Vector3(0.3, top.y, 0.3), Color("46546b")).position = top * Vector3(1, 0.48, 1)


func _fire(from: Vector3) -> void:
	var missile := ArcwayHoming3D.new()
	missile.position = from
	missile.trajectory = weave
	missile.target = _engine
	missile.speed = 24
	missile.offset = Vector3(randf_range(-0.6, 0.6), 0.7, randf_range(-0.6, 0.6))
	missile.arrived.connect(func() -> void: hits += 1)
	missile.arrived.connect(missile.queue_free)
	_box(missile, Vector3(0.45, 0.45, 1.5), Color.WHITE)
	missile.add_child(preload("trail.gd").new())
	add_child(missile)
	missile.launch()


## Lays boxes along a path, a gap apart.
func _sweep(path: ArcwayPath, size: Vector3, gap: float, colour: Color) -> void:
	var count := ceili(path.length() / gap)
	var distances := range(count).map(func(at: int) -> float: return at * path.length() / count)
	var boxes := MultiMeshInstance3D.new()
	boxes.multimesh = MultiMesh.new()
	boxes.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	boxes.multimesh.mesh = _mesh(size, colour)
	boxes.multimesh.instance_count = count
	boxes.multimesh.buffer = path.transforms(distances)
	add_child(boxes)


func _box(parent: Node, size: Vector3, colour: Color) -> MeshInstance3D:
	var box := MeshInstance3D.new()
	box.mesh = _mesh(size, colour)
	parent.add_child(box)
	return box


func _mesh(size: Vector3, colour: Color) -> BoxMesh:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = colour
	var mesh := BoxMesh.new()
	mesh.size = size
	mesh.material = paint
	return mesh
