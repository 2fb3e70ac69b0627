extends Control
## Plays whatever story has been packed into res://offbook.

@onready var _scene: OffbookScene = $OffbookScene
@onready var _transcript: RichTextLabel = %Transcript
@onready var _menu: VBoxContainer = %Menu
@onready var _ways: HBoxContainer = %Ways
@onready var _entry: LineEdit = %Entry


func _ready() -> void:
	_entry.grab_focus()


func _on_entry_submitted(text: String) -> void:
	_entry.clear()
	_write("> " + text, Color.LIGHT_SKY_BLUE)
	if not _scene.has_ended:
		_scene.say(text)
		return
	# Nobody is listening now, so the line chooses among the game's own options.
	var scenes: Array = _scene.about.scenes
	var reply: Dictionary = await _scene.match_line(text, scenes.map(_way_to))
	if reply.get("match", -1) >= 0:
		_scene.enter(scenes[reply["match"]])


func _on_opened(about: Dictionary) -> void:
	_clear(_ways)
	for scene: String in about.scenes:
		_add_button(_ways, _way_to(scene), _scene.enter.bind(scene))


func _on_clock_timeout() -> void:
	# Someone who is typing is not being silent.
	if _scene.about and not _entry.text:
		_scene.wait($Clock.wait_time)


func _on_said(line: Dictionary, _tags: Array) -> void:
	var speaker: String = _scene.about.cast.get(line.role, "")
	_write("%s: %s" % [speaker, line.text] if speaker else "(%s)" % line.text, Color.WHITE)


func _on_acted(act: Dictionary) -> void:
	_write("  * %s %s %s" % [act.role, act.verb, act.get("object", "")])


func _on_menu_changed(menu: Array) -> void:
	_clear(_menu)
	for item: Dictionary in menu:
		_add_button(_menu, item.text, _scene.choose.bind(item.id, item.to))


func _on_ended(_ending: String) -> void:
	_write("THE END")


func _on_failed(_code: String, message: String) -> void:
	_write(message, Color.SALMON)


func _way_to(scene: String) -> String:
	return "Go to the %s." % scene.replace("_", " ")


func _clear(box: BoxContainer) -> void:
	for button in box.get_children():
		button.queue_free()


func _add_button(box: BoxContainer, text: String, action: Callable) -> void:
	var button := Button.new()
	button.text = text
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.focus_mode = Control.FOCUS_NONE
	button.pressed.connect(action)
	box.add_child(button)


## add_text never reads BBCode, so what players type stays text.
func _write(text: String, colour := Color.GRAY) -> void:
	_transcript.push_color(colour)
	_transcript.add_text(text + "\n")
	_transcript.pop()
