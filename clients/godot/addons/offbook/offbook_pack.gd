class_name OffbookPack
## What [code]offbook pack[/code] writes: a folder for each target, or one program by itself.

const FOLDER := "res://offbook"
const SYSTEMS := ["windows", "macos", "linux"]
## The processor that an ELF or a Mach-O header names.
const MACHINES := {
	0x3E: "linux-x86_64", 0xB7: "linux-arm64", 0x1000007: "macos-x86_64", 0x100000C: "macos-arm64"
}


## Returns a folder's place on disk. A relative one is in the project, or in an exported game,
## beside the executable or among a Mac app's resources.
static func locate(folder: String) -> String:
	var home := OS.get_executable_path().get_base_dir()
	if OS.has_feature("editor"):
		home = ProjectSettings.globalize_path("res://")
	elif OS.has_feature("macos"):
		home = home.path_join("../Resources")
	folder = folder.trim_prefix("res://")
	folder = home.path_join(folder) if folder.is_relative_path() else folder
	return ProjectSettings.globalize_path(folder).simplify_path()


## Returns the targets that run on a system and processor, the best first.
static func targets(system: String, processor: String) -> Array[String]:
	# Windows and macOS on Arm can run programs for x86-64.
	if system == "windows":
		return ["windows-x86_64"]
	if system == "macos" and processor == "arm64":
		return ["macos-arm64", "macos-x86_64"]
	return ["%s-%s" % [system, processor]]


## Returns the targets that this machine can run.
static func own_targets() -> Array[String]:
	var systems := SYSTEMS.filter(OS.has_feature)
	return targets(
		systems[0] if systems else OS.get_name().to_lower(), Engine.get_architecture_name()
	)


## Returns the program of the first of these targets that a folder has, or empty text.
static func program(folder: String, wanted: Array[String]) -> String:
	for target in wanted:
		var file := "offbook.exe" if target.begins_with("windows") else "offbook"
		for path: String in [folder.path_join(target).path_join(file), folder.path_join(file)]:
			var is_named := path.get_base_dir().get_file() == target
			if FileAccess.file_exists(path) and (is_named or _target_of(path) == target):
				return path
	return ""


## Returns the command that packs these targets into a folder.
static func command(folder: String, wanted: Array[String]) -> String:
	return 'offbook pack STORY -o "%s" --for %s' % [folder, " --for ".join(wanted)]


## A program by itself has no folder to name its target, so its header must.
static func _target_of(path: String) -> String:
	var file := FileAccess.open(path, FileAccess.READ)
	var head := file.get_buffer(20) if file else PackedByteArray()
	if head.size() < 20:
		return ""
	if head.decode_u16(0) == 0x5A4D:  # "MZ"
		return "windows-x86_64"
	var is_elf := head.decode_u32(0) == 0x464C457F
	return MACHINES.get(head.decode_u16(18) if is_elf else head.decode_u32(4), "")
