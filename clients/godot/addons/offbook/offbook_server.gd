class_name OffbookServer
extends OffbookTransport
## [code]offbook serve[/code], on a WebSocket. It needs no thread, so it works in any export.
##
## Each message has a key, so it can be sent until it is answered, and is applied only once.

signal polled

const PASSING := ["too-fast", "busy", "no-database"]
## A lost connection can be silent, so one try gets only a part of the time.
const SILENT_TRIES := 4
const FIRST_PAUSE := 0.05
const LONGEST_PAUSE := 2.0
## Twice what the server takes in one call, which leaves room for any save that it could load.
const BUFFER_BYTES := 1 << 23
const REFUSED := 1008
const TOO_BIG := 1009

static var _open: Dictionary[Array, OffbookServer] = {}

var _address: String
var _token: String
var _socket: WebSocketPeer
var _waiting: Array[Request] = []
## The server's id for each scene, by its node's name for it.
var _ids := {}


## Returns the line to a server, whose address is like https://play.example.org.
static func of(address: String, token := "") -> OffbookServer:
	var key := [address, token]
	if key not in _open:
		_open[key] = OffbookServer.new()
		_open[key]._address = address
		_open[key]._token = token
		_open[key]._join_tree()
	return _open[key]


func _exit_tree() -> void:
	_open.erase([_address, _token])


func _process(delta: float) -> void:
	super(delta)
	if _socket:
		_socket.poll()
	polled.emit()


## The server keeps the scene, since its id may be the player's only save.
func release(scene: String) -> void:
	if not _waiting:
		_ids.erase(scene)


func _submit(request: Request) -> void:
	_waiting.append(request)
	if _waiting.size() == 1:
		_answer_all()


func _answer_all() -> void:
	await polled  # so that the caller can connect to the request's signal first
	var is_busy := true
	while is_busy:
		var reply := await _exchange(_waiting[0].message, _waiting[0])
		# Those in line were made in the belief that this one would go first.
		var count := _waiting.size() if code_of(reply) == "unreachable" else 1
		var answered := _waiting.slice(0, count)
		_waiting = _waiting.slice(count)
		is_busy = not _waiting.is_empty()
		for request: Request in answered:
			request.answered.emit(reply)


func _exchange(message: Dictionary, request: Request) -> Dictionary:
	var scene: String = message.get("scene", "")
	var sent := message.merged({"scene": _ids.get(scene)}, true)
	if "start" in message:
		sent.erase("scene")
	elif "resume" in message:
		sent.merge({"scene": message.resume, "resume": true}, true)
	elif scene not in _ids:
		if "load" in message:
			return await _load_anew(message, request)
		return failure("unknown-scene", "The scene is not open. Start it or load it first.")
	var reply := await _deliver(sent, request.timeout)
	# If the scene is already gone, then the reply to an earlier try was lost.
	if "close" in message and code_of(reply) in ["", "unknown-scene"]:
		_ids.erase(scene)
		return {"events": [], "menu": [], "ended": true}
	if "id" in reply:
		_ids[scene] = reply.id
	return reply


## The server loads a save only into a scene that it has.
func _load_anew(message: Dictionary, request: Request) -> Dictionary:
	var start := {"scene": message.scene, "start": {"locale": request.locale}}
	var started := await _exchange(start, request)
	if "error" in started:
		return started
	var loaded := await _exchange(message, request)
	if "error" not in loaded:
		return loaded.merged({"id": started.id})
	await _exchange({"scene": message.scene, "close": true}, request)
	return loaded


func _deliver(message: Dictionary, timeout: float) -> Dictionary:
	if _address.get_slice("://", 0) not in ["http", "https", "ws", "wss"]:
		var cause := '"%s" is no server\'s address. ' % _address
		return failure("bad-option", cause + "Write it as https://play.example.org")
	# A scene's id is made from the key of its start, so nobody must be able to guess one.
	var text := _encode(
		message.merged({"key": Crypto.new().generate_random_bytes(16).hex_encode()})
	)
	var deadline := _clock + timeout
	# The first pause is none, since the likeliest trouble is a socket that was closed while idle.
	var pause := 0.0
	var reply := await _try(text, _clock + timeout / SILENT_TRIES)
	while (not reply or code_of(reply) in PASSING) and _clock + pause < deadline:
		var until := _clock + pause
		while _clock < until:
			await polled
		pause = clampf(pause * 2, FIRST_PAUSE, LONGEST_PAUSE)
		reply = await _try(text, _clock + timeout / SILENT_TRIES)
	if not reply:
		return failure("unreachable", "%s did not answer in %s s." % [_address, timeout])
	return reply


## Returns the reply, or if none came, an empty dictionary.
func _try(text: String, deadline: float) -> Dictionary:
	if not _socket:
		_connect()
	while _socket.get_ready_state() == WebSocketPeer.STATE_CONNECTING and _clock < deadline:
		await polled
	var code := 0
	if _socket.get_ready_state() == WebSocketPeer.STATE_OPEN:
		code = TOO_BIG if _socket.send_text(text) == ERR_OUT_OF_MEMORY else 0
	while (
		not code and _socket.get_ready_state() != WebSocketPeer.STATE_CLOSED and _clock < deadline
	):
		await polled
		if _socket.get_available_packet_count():
			return _decode(_socket.get_packet())
	code = code if code else _socket.get_close_code()
	var reason := _socket.get_close_reason().split(": ", true, 1)
	_socket = null
	if code == TOO_BIG:
		return failure("too-large", "The call is too large for the server. Send less.")
	return failure(reason[0], reason[1]) if code == REFUSED and reason.size() == 2 else {}


func _connect() -> void:
	_socket = WebSocketPeer.new()
	_socket.inbound_buffer_size = BUFFER_BYTES
	_socket.outbound_buffer_size = BUFFER_BYTES
	if _token:
		_socket.handshake_headers = ["Authorization: Bearer " + _token]
	var rest := _address.trim_prefix("http").trim_prefix("ws").trim_suffix("/")
	_socket.connect_to_url("ws%s/scenes" % rest)
