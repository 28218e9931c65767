extends MultiMeshInstance3D
## Puffs of smoke, evenly spaced along the way that the parent has come.

const PUFFS := 70
const GAP := 0.4

var _places := PackedVector3Array()


func _ready() -> void:
	var glow := StandardMaterial3D.new()
	glow.albedo_color = Color("9dffb0")
	glow.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var puff := SphereMesh.new()
	puff.radial_segments = 8
	puff.rings = 4
	puff.material = glow
	top_level = true
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	global_transform = Transform3D.IDENTITY
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = puff
	multimesh.instance_count = PUFFS
	multimesh.visible_instance_count = 0


func _process(_delta: float) -> void:
	_places.append(get_parent().global_position)
	if _places.size() < 2:
		return
	var way := ArcwayPath.from_points(_places)
	multimesh.visible_instance_count = mini(PUFFS, int(way.length() / GAP))
	for puff in multimesh.visible_instance_count:
		var size := Basis.from_scale(Vector3.ONE * 0.5 * (1.0 - float(puff) / PUFFS))
		multimesh.set_instance_transform(
			puff, Transform3D(size, way.position(way.length() - puff * GAP))
		)
