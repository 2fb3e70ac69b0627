class_name OffbookProgram
extends OffbookTransport
## A packed story's running program. A thread does the waiting. It stops when the game does.

## How much of standard error is kept, to say why the program stopped.
const KEPT_BYTES := 2000
const EXECUTABLE := 0b001_001_001

static var _running: Dictionary[String, OffbookProgram] = {}

var _folder: String
var _waiting: Array[Request] = []
var _deadline := INF
var _stuck_for := 0.0

# Shared with the threads.
var _pid := -1
var _stopping := false
var _unsent: Array[PackedByteArray] = []
var _lock := Mutex.new()
var _arrivals := Semaphore.new()
var _thread := Thread.new()


## Returns the program of a folder, which is started unless it is running.
static func of(folder: String) -> OffbookProgram:
	folder = OffbookPack.locate(folder)
	if folder not in _running:
		_running[folder] = OffbookProgram.new()
		_running[folder]._folder = folder
		_running[folder]._join_tree()
	return _running[folder]


func _enter_tree() -> void:
	_thread.start(_converse)


func _exit_tree() -> void:
	_forget()
	_end()
	_arrivals.post()
	_thread.wait_to_finish()


func _process(delta: float) -> void:
	super(delta)
	if _clock > _deadline:
		_deadline = INF
		_stuck_for = _waiting[0].timeout
		_kill()  # which frees the thread from the pipe


func release(scene: String) -> void:
	send({"scene": scene, "close": true})


func _submit(request: Request) -> void:
	if "load" in request.message:
		# A scene that a load opens is in the locale of the program's first one, which no node uses.
		send({"locale": request.locale}, request.timeout)
	if not _waiting:
		_deadline = _clock + request.timeout
	_waiting.append(request)
	_lock.lock()
	_unsent.append((_encode(request.message) + "\n").to_utf8_buffer())
	_lock.unlock()
	_arrivals.post()


func _deliver(reply: Dictionary, is_last: bool) -> void:
	var request: Request = _waiting.pop_front()
	_deadline = _clock + _waiting[0].timeout if _waiting else INF
	if is_last:
		_forget()
	if is_last and _stuck_for:
		var how := "The program did not answer in %s s, and was ended. " % _stuck_for
		reply = failure("stopped", how + reply.error.message)
	request.answered.emit(reply)


func _converse() -> void:
	var path := OffbookPack.program(_folder, OffbookPack.own_targets())
	var child := _start(path) if path else {}
	var fault := failure("stopped", "Cannot start %s." % path)
	var listener := Thread.new()
	if not path:
		var command := OffbookPack.command(_folder, OffbookPack.own_targets().slice(0, 1))
		fault.error.message = "There is no program for this machine. Make it with: " + command
	if child:
		listener.start(_listen.bind(child.stderr))
		var opening := _read(child.stdio)
		fault = (opening if "error" in opening else {}) if opening else _exited(path, listener)
	var line := _next()
	while line:
		var reply := {}
		if not fault:
			child.stdio.store_buffer(line)
			reply = _read(child.stdio)
			fault = {} if reply else _exited(path, listener)
		_deliver.call_deferred(fault if fault else reply, not fault.is_empty())
		line = _next()
	if listener.is_started():
		listener.wait_to_finish()


func _start(path: String) -> Dictionary:
	if not OS.has_feature("windows"):
		# Zip files, stores and exports made on Windows all drop the executable bit.
		var mode := FileAccess.get_unix_permissions(path)
		if mode & EXECUTABLE == 0:
			FileAccess.set_unix_permissions(path, mode | EXECUTABLE)
	_lock.lock()
	var child := {} if _stopping else OS.execute_with_pipe(path, [])
	_pid = child.get("pid", -1)
	_lock.unlock()
	return child


func _next() -> PackedByteArray:
	_arrivals.wait()
	_lock.lock()
	var line: PackedByteArray = PackedByteArray() if _stopping else _unsent.pop_front()
	_lock.unlock()
	return line


## Only one reply is ever on its way, so it is whole when what has come ends in a newline.
func _read(pipe: FileAccess) -> Dictionary:
	var line := PackedByteArray()
	while line.is_empty() or line[-1] != 10:
		var more := pipe.get_buffer(65536)
		if more.is_empty():
			return {}
		line.append_array(more)
	return _decode(line)


## Passes on standard error, and returns the end of it. Left unread, it would stop the program.
func _listen(pipe: FileAccess) -> String:
	var kept := PackedByteArray()
	var more := pipe.get_buffer(65536)
	while more:
		printerr(more.get_string_from_utf8().strip_edges(false))
		kept = (kept + more).slice(-mini(KEPT_BYTES, kept.size() + more.size()))
		more = pipe.get_buffer(65536)
	return kept.get_string_from_utf8()


func _exited(path: String, listener: Thread) -> Dictionary:
	_kill()  # in case it has only written something that is no reply
	var last_words: String = listener.wait_to_finish()
	return failure("stopped", ("%s has exited.\n%s" % [path, last_words]).strip_edges())


func _end() -> void:
	_lock.lock()
	_stopping = true
	_lock.unlock()
	_kill()


func _kill() -> void:
	_lock.lock()
	if _pid > 0 and OS.is_process_running(_pid):
		OS.kill(_pid)
	_pid = -1
	_lock.unlock()


## Lets the next scene that starts have a new program.
func _forget() -> void:
	if _running.get(_folder) == self:
		_running.erase(_folder)
