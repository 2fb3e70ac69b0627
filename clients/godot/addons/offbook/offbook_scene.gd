class_name OffbookScene
extends Node
## One play-through of a story, packed or on a server.
##
## Each call returns at once. Connect to the signals, or await a call for its reply:
## [code]var reply: Dictionary = await scene.say("hello")[/code]. Replies, rows and menu items
## are the protocol's, as dictionaries. [code]to[/code] is the character who is addressed.

## A scene has been started or loaded, or its locale has changed.
signal opened(about: Dictionary)
## A line, with its role, text and line_id. A stage direction is a line of the role "world".
signal said(line: Dictionary, tags: Array)
## An act, with its role, verb, object and target.
signal acted(act: Dictionary)
## A variable has a new value.
signal state_changed(id: String, variable: String, value: String)
## Narration, or why the player's act did not happen.
signal narrated(text: String)
## The script has sent word to the game.
signal signalled(signal_name: String, args: Array)
## With [member engine]: carry out this act, and then call [method report].
signal act_requested(act: Dictionary)
signal menu_changed(menu: Array)
signal ended(ending: String)
## A call changed nothing, unless the code is "unreachable": then the server may have taken it.
## After "stopped", the scene must be started or loaded again.
signal failed(code: String, message: String)
## The whole of each reply, after its other signals.
signal replied(reply: Dictionary)

## The folder that [code]offbook pack[/code] wrote.
@export_dir var folder := OffbookPack.FOLDER
## The address of [code]offbook serve[/code], to use in place of the folder.
@export var server := ""
## Seconds that a call may take. After that a program is ended, and a server is given up on.
@export var timeout := 60.0
## The player's role, if not the story's default.
@export var player := ""
## The same seed and calls give the same replies.
@export var story_seed := 0
## Whether the game carries out the characters' acts.
@export var engine := false
## The translation to start in.
@export var locale := ""
## Whether to start when the node is ready.
@export var autostart := true

## The server's token for authors. Never put it in a game that players get.
var token := ""
## On a server: what [method resume] takes. Keep it as you would a save.
var server_id := ""
## The title, the player's role, the cast's names, the verbs, the locales and the scenes.
var about := {}
var menu := []
var has_ended := false

var _transport: OffbookTransport
var _pending := {}


func _ready() -> void:
	if autostart:
		start()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and is_instance_valid(_transport):
		_transport.release(str(get_instance_id()))


## Opens the scene afresh.
func start() -> Signal:
	_transport = _find_transport()
	var how := {"player": player, "seed": story_seed, "engine": engine, "locale": locale}
	return request({"start": how})


## On a server: goes back to the scene that had this [member server_id].
func resume(id: String) -> Signal:
	_transport = _find_transport()
	return request({"resume": id})


func say(text: String, to := "") -> Signal:
	return request({"say": text, "to": to})


## Takes an item of the menu.
func choose(id: String, to := "") -> Signal:
	return request({"choose": id, "to": to})


## Shows one character's menu, or with none, everyone's.
func address(to := "") -> Signal:
	return request({"to": to})


## Lets time pass. The story has no other clock.
func wait(seconds: float) -> Signal:
	return request({"wait": seconds})


## Does something. [param object] is a type of thing, or an instance.
func act(verb: String, object := "", target := "") -> Signal:
	var parts := {"verb": verb, "object": object, "target": target}
	for part: String in parts.keys():
		if not parts[part]:
			parts.erase(part)
	return request({"act": parts})


func go(place: String) -> Signal:
	return request({"go": place})


## Turns to one of [code]about.scenes[/code], or with none, to the script's main line.
func enter(scene := "") -> Signal:
	return request({"enter": scene})


## Asks which of the game's own options a typed line means. The reply's [code]match[/code] is its
## index, or -1.
func match_line(text: String, options: Array) -> Signal:
	return request({"match": {"text": text, "options": options}})


func look() -> Signal:
	return request({"look": true})


func set_variable(variable: String, value: Variant, id := "story") -> Signal:
	return request({"set": {"variable": variable, "value": value, "id": id}})


## The reply's [code]value[/code] is the variable's.
func get_variable(variable: String, id := "story") -> Signal:
	return request({"get": {"variable": variable, "id": id}})


## Sends an event that the script declares.
func send(event: String, args := [], to := "") -> Signal:
	return request({"send": {"event": event, "args": args}, "to": to})


## Tells the characters what has happened in the game, as rows of the log.
func observe(rows: Array) -> Signal:
	return request({"observe": rows})


## Says how a requested act went, with what it changed.
func report(ok := true, rows := [], reason := "") -> Signal:
	return request({"report": {"ok": ok, "rows": rows, "reason": reason}})


func change_locale(new_locale: String) -> Signal:
	return request({"locale": new_locale})


## The reply's [code]save[/code] is the text to keep.
func save() -> Signal:
	return request({"save": true})


func load_save(text: String) -> Signal:
	_transport = _find_transport()
	return request({"load": text})


## Makes any call of the protocol.
func request(message: Dictionary) -> Signal:
	if not _transport:
		_transport = _find_transport()
	var named := message.merged({"scene": str(get_instance_id())})
	var answered := _transport.send(named, timeout, locale)
	answered.connect(_announce.bind(message))
	return answered


func _find_transport() -> OffbookTransport:
	if server:
		return OffbookServer.of(server, token)
	return OffbookProgram.of(folder)


func _announce(reply: Dictionary, message: Dictionary) -> void:
	if "error" in reply:
		if not failed.has_connections():
			push_error("Offbook: " + reply.error.message)
		failed.emit(reply.error.code, reply.error.message)
		return
	if "protocol" in reply or "report" in message:
		_pending = {}
	if "protocol" in reply or "enter" in message:
		has_ended = false
	if "match" in reply:
		reply["match"] = int(reply["match"])  # Godot reads every number as a float
	server_id = reply.get("id", server_id)
	if "about" in reply:
		about = reply.about
		locale = about.locale
		opened.emit(about)
	_announce_events(reply)
	# Only the reply to a question has its near ones, so a tick or a match must not take them.
	var is_aside := "wait" in message or "match" in message
	var is_quiet: bool = is_aside and not reply.events and not reply.ended
	if reply.menu != menu and not (is_quiet and menu and menu[0].bin == "near"):
		menu = reply.menu
		menu_changed.emit(menu)
	# Every reply names the pending act until it is reported, and it must be done only once.
	if "pending" in reply and not _pending:
		_pending = reply.pending
		act_requested.emit(_pending)
	if reply.ended and not has_ended:
		has_ended = true
		ended.emit(reply.get("ending", ""))
	replied.emit(reply)


func _announce_events(reply: Dictionary) -> void:
	var narration: String = reply.get("note", reply.get("refused", ""))
	if narration and not reply.ended:
		narrated.emit(narration)
	for row: Dictionary in reply.events:
		match row.kind:
			"say":
				said.emit(row, reply.get("tags", {}).get(row.get("line_id"), []))
			"act":
				acted.emit(row)
			"state":
				state_changed.emit(row.id, row.variable, row.get("value", ""))
	if narration and reply.ended:
		narrated.emit(narration)
	for each: Dictionary in reply.get("signals", []):
		signalled.emit(each.name, each.args)
