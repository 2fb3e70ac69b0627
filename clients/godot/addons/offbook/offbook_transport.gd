class_name OffbookTransport
extends Node
## A way to a story, which all [OffbookScene] nodes of that story share: an [OffbookProgram] or an
## [OffbookServer]. Calls are answered in order, and none holds up a frame.

const PROTOCOL := 1
## The most that a frame counts for, so that a sleeping laptop or a breakpoint times nothing out.
const LONGEST_FRAME := 0.5

## Seconds in which the game has been running.
var _clock := 0.0
var _last_frame := Time.get_ticks_msec()


## Returns the reply to a call that failed.
static func failure(code: String, message: String) -> Dictionary:
	return {"error": {"code": code, "message": message}}


## Returns the code of a reply's error, or empty text.
static func code_of(reply: Dictionary) -> String:
	return reply.get("error", {}).get("code", "")


static func _encode(message: Dictionary) -> String:
	return JSON.stringify(message, "", false, true)


## Returns an empty dictionary for what is no reply.
static func _decode(line: PackedByteArray) -> Dictionary:
	var json := JSON.new()
	if json.parse(line.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return {}
	if json.data.get("protocol", PROTOCOL) != PROTOCOL:
		return failure("wrong-protocol", "Use the add-on that came with the story's Offbook.")
	return json.data


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS  # dialogue often goes on while the game is paused


func _process(_delta: float) -> void:
	# The frame's own delta follows Engine.time_scale.
	var now := Time.get_ticks_msec()
	_clock += minf((now - _last_frame) / 1000.0, LONGEST_FRAME)
	_last_frame = now


## Sends a message of the protocol. The signal comes once, on the main thread, with the reply.
## [param locale] is that of a scene that a load opens.
func send(message: Dictionary, timeout := 60.0, locale := "") -> Signal:
	var request := Request.new()
	request.message = message.duplicate(true)
	request.timeout = timeout
	request.locale = locale
	_submit(request)
	return request.answered


## Lets go of a scene whose node is gone.
func release(_scene: String) -> void:
	pass


func _submit(_request: Request) -> void:
	pass


func _join_tree() -> void:
	(Engine.get_main_loop() as SceneTree).root.add_child.call_deferred(self)


class Request:
	signal answered(reply: Dictionary)

	var message: Dictionary
	var timeout: float
	var locale: String
