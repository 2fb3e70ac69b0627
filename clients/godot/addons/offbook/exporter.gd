@tool
extends EditorExportPlugin
## Ships the packed story's program for the export's system. None can run from inside a .pck.

const OPTION := "offbook/folder"
const PROCESSORS := ["x86_64", "arm64", "x86_32", "arm32", "rv64", "ppc64", "loongarch64"]
## What a program by itself consists of. Other targets' folders may stand beside it.
const CONTENTS := ["offbook", "offbook.exe", "_internal", "LICENSES.txt"]

var _has_failed := false


func _get_name() -> String:
	return "Offbook"


func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _get_export_options(_platform: EditorExportPlatform) -> Array[Dictionary]:
	var option := {"name": OPTION, "type": TYPE_STRING, "hint": PROPERTY_HINT_DIR}
	return [{"option": option, "default_value": OffbookPack.FOLDER}]


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_has_failed = false
	var folder: String = get_option(OPTION)
	var systems := OffbookPack.SYSTEMS.filter(features.has)
	if not folder:
		return
	if not systems:
		var advice := "This system cannot start a program. Give each OffbookScene a `server`."
		get_export_platform().add_message(
			EditorExportPlatform.EXPORT_MESSAGE_INFO, "Offbook", advice
		)
		return
	var source := OffbookPack.locate(folder)
	var inside := folder.trim_prefix("res://").simplify_path()
	for program in _programs(source, systems[0], features):
		var from := program.get_base_dir()
		var place := (inside + from.trim_prefix(source)).simplify_path()
		for entry: String in CONTENTS:
			_ship(from.path_join(entry), place, path, systems[0] == "macos")


## The story would be in the game twice, and once for every other system too.
func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var folder: String = get_option(OPTION)
	if path.begins_with((folder if folder else OffbookPack.FOLDER).trim_suffix("/") + "/"):
		skip()


func _export_end() -> void:
	# Godot exits with 0 whatever a plug-in reports, so a build script would go on and ship.
	if _has_failed and DisplayServer.get_name() == "headless":
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)


## Returns one program for each processor that the game is for. If any is missing, that fails.
func _programs(source: String, system: String, features: PackedStringArray) -> Array[String]:
	var processors := PROCESSORS.filter(features.has)
	if "universal" in features:
		processors = ["arm64", "x86_64"]
	var found: Array[String] = []
	var missing: Array[String] = []
	for processor: String in processors:
		var targets := OffbookPack.targets(system, processor)
		var program := OffbookPack.program(source, targets)
		if not program:
			missing.append(targets[0])
		elif program not in found:
			found.append(program)
	if missing:
		var cause := "There is no packed story for %s. Run: " % " or ".join(missing)
		var other := ". For a game that uses only a server, clear the export option %s." % OPTION
		_fail(cause + OffbookPack.command(source, missing) + other)
	return found


## Ships a file or a folder, into a place that is relative to the game.
func _ship(source: String, place: String, game: String, is_app: bool) -> void:
	if DirAccess.dir_exists_absolute(source):
		var folder := DirAccess.open(source)
		folder.include_hidden = true
		for entry in folder.get_files() + folder.get_directories():
			_ship(source.path_join(entry), place.path_join(source.get_file()), game, is_app)
	elif not FileAccess.file_exists(source):
		return
	elif is_app:
		# Godot copies it in before it signs the app. It would take a folder for a framework.
		add_shared_object(source, [], "Contents/Resources".path_join(place))
	else:
		_copy(source, game.get_base_dir().path_join(place).path_join(source.get_file()))


func _copy(source: String, target: String) -> void:
	if target.is_relative_path():
		target = ProjectSettings.globalize_path("res://" + target)
	if target.simplify_path() == source:
		return
	DirAccess.make_dir_recursive_absolute(target.get_base_dir())
	# 0o755 keeps the program executable. Windows has no such bits.
	var mode := -1 if OS.has_feature("windows") else 0b111_101_101
	if DirAccess.copy_absolute(source, target, mode) != OK:
		_fail("Cannot copy %s to %s." % [source, target])


func _fail(message: String) -> void:
	_has_failed = true
	get_export_platform().add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Offbook", message)
