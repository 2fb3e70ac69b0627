extends SceneTree
## Drives stories through the add-on. test_clients.py gives the arguments, which are folders or
## servers. Prints each finding as a line of JSON.


func _initialize() -> void:
	var args := OS.get_cmdline_user_args()
	await _demo(args[0])
	await _demo_scenes(args[1])
	await _engine(args[0])
	await _ferry(args[1])
	if args[1].begins_with("http:"):
		await _servers(args[1], args[2], args[3])
	else:
		await _programs(args[1], args[2], args[3])
	quit()


func _aim(scene: OffbookScene, where: String) -> OffbookScene:
	scene.set("server" if where.begins_with("http:") else "folder", where)
	scene.token = OS.get_environment("TOKEN")
	return scene


## Returns a scene that has yet to start, and has no token.
func _idle(where: String, timeout := 60.0) -> OffbookScene:
	var scene := _aim(OffbookScene.new(), where)
	scene.token = ""
	scene.autostart = false
	scene.timeout = timeout
	scene.failed.connect(func(_code: String, _message: String) -> void: pass)
	root.add_child(scene)
	return scene


func _open_demo(where: String) -> Control:
	var demo: Control = load("res://demo/demo.tscn").instantiate()
	_aim(demo.get_node("OffbookScene"), where)
	demo.get_node("Clock").autostart = false
	root.add_child(demo)
	return demo


func _demo(where: String) -> void:
	var demo := _open_demo(where)
	var scene: OffbookScene = demo.get_node("OffbookScene")
	var frames := Engine.get_process_frames()
	await scene.replied
	_found("frames go on", Engine.get_process_frames() > frames + 1)
	demo.get_node("%Entry").text_submitted.emit("[b]what is in the soup?")
	await scene.look()
	await process_frame
	var button: Button = demo.get_node("%Menu").get_child(0)
	_found("button", button.text)
	button.pressed.emit()
	await scene.look()
	_found("transcript", demo.get_node("%Transcript").get_parsed_text())
	scene.say("Does the chef own a yacht in Monaco?")
	var options := ["I need a doctor.", "Where can I sleep?"]
	var meant: Dictionary = await scene.match_line("is there a bed for the night", options)
	_found(
		"matched", [options[meant["match"]], (await scene.match_line("bananas", options))["match"]]
	)
	await scene.wait(0)
	_found("offered", scene.menu[0].bin)
	demo.queue_free()


func _demo_scenes(where: String) -> void:
	var demo := _open_demo(where)
	var scene: OffbookScene = demo.get_node("OffbookScene")
	await scene.replied
	await scene.choose("swim")
	demo.get_node("%Entry").text_submitted.emit("let's go to the inn")
	await scene.said
	demo.get_node("%Ways").get_child(0).pressed.emit()
	await scene.look()
	_found("entered", demo.get_node("%Transcript").get_parsed_text().count("Bo: Sit down."))
	demo.queue_free()


func _engine(where: String) -> void:
	var scene := _aim(OffbookScene.new(), where)
	scene.engine = true
	var verbs := []
	scene.act_requested.connect(func(act: Dictionary) -> void: verbs.append(act.verb))
	root.add_child(scene)
	scene.say("a beer, please")
	await scene.wait(1)
	_found("requested", verbs.duplicate())
	_found("reported", (await scene.report()).events[0].verb)
	_found("acted", (await scene.act("sit", "Chair")).events[0].verb)
	_found("transports", root.find_children("*", "OffbookTransport", false, false).size())


func _ferry(where: String) -> void:
	paused = true
	var scene := _aim(OffbookScene.new(), where)
	scene.locale = "fr"
	var heard := []
	scene.said.connect(func(line: Dictionary, tags: Array) -> void: heard.append([line.text, tags]))
	scene.signalled.connect(func(name: String, args: Array) -> void: heard.append([name, args]))
	scene.ended.connect(heard.append)
	scene.failed.connect(func(code: String, _message: String) -> void: heard.append(code))
	root.add_child(scene)
	scene.send("wave", [2])
	scene.address("nobody")
	var large := 'Пиво "🍺"\n'.repeat(20000)
	scene.set_variable("sign", large)
	var save: String = (await scene.save()).save
	for tick in 30:
		scene.wait(1)
	_found("ticks", (await scene.choose("swim")).events[0].time)
	await scene.enter(scene.about.scenes[0])
	_found("heard", heard)

	var other := _aim(_idle(where), where)
	other.locale = "fr"
	_found("unopened", [_code(await other.load_save("{")), _code(await other.wait(1))])
	await other.load_save(save)
	_found("restored", [(await other.get_variable("sign")).value == large, other.menu[0].text])
	paused = false


func _programs(folder: String, stuck: String, crashing: String) -> void:
	var scene := _idle(folder)
	await scene.start()
	var save: String = (await scene.save()).save
	OS.kill(OffbookProgram.of(folder)._pid)
	_found("killed", [_code(await scene.wait(1)), _code(await scene.load_save(save))])
	_found("missing", "--for linux-" in (await _idle(folder + "-missing").start()).error.message)
	_found("crash", (await _idle(crashing).start()).error.message.get_slice("\n", 1))

	scene = _idle(stuck, 2)
	await scene.start()
	scene.say("x".repeat(1 << 20))
	var late: String = (await scene.wait(1)).error.message
	var pid := FileAccess.get_file_as_string(stuck.path_join("pid")).strip_edges()
	var is_running := DirAccess.dir_exists_absolute("/proc/" + pid)
	_found("stuck", ["did not answer" in late, late.ends_with("\n30000"), is_running])


func _servers(server: String, silent: String, failing: String) -> void:
	var wrong := _idle(server)
	wrong.token = "not-the-servers-token"
	_found("refused", [_code(await _idle("http:play").start()), _code(await wrong.start())])

	var player := _idle(server)
	await player.start()
	var matched: Dictionary = await player.match_line("I'll pay", ["I'll pay."])
	_found("player", [_code(await player.enter("inn")), matched["match"]])
	for tick in 50:  # faster than a player may
		await player.wait(1)
	var id := player.server_id
	player.free()
	var later := _idle(server)
	await later.resume(id)
	_found("resumed", [later.about.title, (await later.choose("swim")).events[0].time])
	await later.request({"close": true})
	_found("deleted", _code(await later.resume(id)))

	var patient := _idle(silent, 6)
	patient.start()
	patient.wait(1)
	_found("silence", (await patient.choose("swim")).events[0].time)

	var cut := _idle(failing, 2)
	await cut.start()
	cut.wait(1)
	_found("cut", _code(await cut.wait(1)))


func _code(reply: Dictionary) -> String:
	return OffbookTransport.code_of(reply)


func _found(what: String, value: Variant) -> void:
	print(JSON.stringify({what: value}))
