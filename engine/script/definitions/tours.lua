---@meta
-- Time, tasks, moves, callbacks, input and vectors.

---@alias Vector vec3|number[] A `vec3`, or `{x, y, z}`.
---@alias Point Vector|Node A point, or a node standing for where it is.
---@alias Colour vec3|number[]|string `{r, g, b}` from 0 to 1, a `vec3`, or `"#rrggbb"`.
---@alias Easing string|fun(t: number): number An easing's name, or a curve from (0, 0) to (1, 1).
---@alias Timing number|Easing|MoveOptions Seconds, an easing or options. A move takes them in any order.

---Starts a task, which first runs when the caller waits or ends.
---@param body function
---@param ... any
---@return Task
function spawn(body, ...) end

---Waits for some seconds, for tasks, voices or a list of them to end, or, given nothing, for the next frame.
---@param what? number|Task|Voice|(Task|Voice)[]
---@param ... Task|Voice
function wait(what, ...) end

---Waits until a time, or until the function, asked once a frame, gives a true value, which it returns.
---@param what number|fun(): any
---@return any
function wait_until(what) end

---Takes number, vector and colour fields of a node, the fog or any table to the values given.
---@param object any
---@param goals table
---@param ... Timing
function tween(object, goals, ...) end

---Fades the picture to a colour, black by default, over one second by default, and waits.
---@param seconds? number
---@param colour? Colour
function fade_out(seconds, colour) end

---Fades the picture back in, and waits. With no fade before it, it starts from the colour.
---@param seconds? number
---@param colour? Colour
function fade_in(seconds, colour) end

---Shows text at the foot of the picture, for some seconds or until the next caption. It does not wait.
---@param text? string
---@param seconds? number
---@return Task?
function caption(text, seconds) end

---Shows a title card, for four seconds by default. It does not wait.
---@param text string
---@param seconds? number
---@param style? TitleStyle
---@return Task
function title(text, seconds, style) end

---Pins text to a node or a point, for some seconds or until its next label. It does not wait.
---@param place Point
---@param text? string
---@param seconds? number
---@param style? LabelStyle
---@return Task?
function label(place, text, seconds, style) end

---Makes a camera the one in use, by a dissolve of one second by default, and waits.
---@param camera Node
---@param seconds? number
function cross_fade(camera, seconds) end

---Makes a vector from three numbers, from one number for all three, or as a copy. `vec3()` is zero.
---@param x? number|Vector
---@param y? number
---@param z? number
---@return vec3
function vec3(x, y, z) end

---The options of a move. It needs a time or a speed.
---@class MoveOptions
---@field time? number Seconds; with `laps`, for each lap.
---@field speed? number Units a second, or degrees a second for a turn.
---@field ease? Easing `"linear"` by default.
---@field look? Point|"ahead"|"along"|false What to look at on the way, in the world. A node is followed.
---@field blend? number Seconds over which the view swings round to `look`: 1 by default, but 0 at time 0.
---@field point? Point For `turn_to`: what to face, in the world.
---@field loop? boolean For `follow`: the path leads back to where it began.
---@field laps? number For `orbit` and a looped `follow`: how many times round. `math.huge` is for ever.
---@field smooth? boolean For `follow`: `false` gives straight legs.
---@field degrees? number For `orbit`: counter-clockwise seen from above, 360 by default.
---@field radius? number For `orbit`: the distance from the axis to end at.
---@field height? number For `orbit`: the height above the centre to end at.
---@field ignore? Node|Node[] For `walk_to`: what to walk through, such as a door that will have opened.

---A point of `follow`: `{x, y, z}`, or a node or a `vec3` in braces, with any of these.
---@class PathPoint
---@field look? Point|"ahead" What to look at from there, in the world.
---@field at? number When it is reached, in seconds from the move's start. 0 cuts to it.
---@field hold? number Seconds to stay there.
---@field fov? number The camera's view angle there.
---@field roll? number Degrees by which the view leans to the right.

---@class Node
local Node = {}

---Moves in a straight line to a position, or to where another node is.
---@param place Point
---@param ... Timing
function Node:move_to(place, ...) end

---Moves by an offset. Several at once add up.
---@param offset Vector
---@param ... Timing
function Node:move_by(offset, ...) end

---Adds to the rotation, so 360 is a whole turn. Several at once add up.
---@param degrees Vector
---@param ... Timing
function Node:turn(degrees, ...) end

---Turns the short way to some angles, to face a node, or, given `{point = {x, y, z}}`, to face that.
---@param goal Vector|Node|MoveOptions
---@param ... Timing
function Node:turn_to(goal, ...) end

---Travels from where it stands through a list, each a point or a `PathPoint`. Options may go in the list.
---@param route table
---@param ... Timing
function Node:follow(route, ...) end

---Finds a way on foot to a point in the world, into a room, or up to an object, and walks it.
---@param place Point
---@param ... Timing
function Node:walk_to(place, ...) end

---Circles the vertical through a point in the world, looking at it unless `look` says otherwise.
---@param centre Point
---@param ... Timing
function Node:orbit(centre, ...) end

---A function that runs alongside the rest, as `spawn` returns it.
---@class Task
---@field done boolean Whether it has ended. Read-only.
---@field background boolean If set, a video ends without waiting for it.
local Task = {}

---Ends the task, and leaves any move of its own where that has got to.
function Task:cancel() end

---A recording, as `diorama.sound` returns it.
---@class Sound
---@field duration number In seconds. Read-only.
local Sound = {}

---Starts it at the script's exact time, and does not wait.
---@param options? SoundOptions
---@return Voice
function Sound:play(options) end

---How a sound is played.
---@class SoundOptions
---@field volume? number 1 is as recorded.
---@field loop? boolean It repeats until it is stopped.
---@field node? Node It comes from there, and the camera hears it.
---@field range? number The distance from its node at which it falls silent (default 20).
---@field background? boolean A video ends without waiting for it. The default for a loop.

---How the samples of a new sound are laid out.
---@class SoundFormat
---@field rate? integer Samples a second (default 48000).
---@field channels? integer 1, or 2 for left and right in turn.

---One playing of a sound. It can be waited for and tweened.
---@class Voice
---@field volume number From 0 to 100.
---@field range number As in `SoundOptions`.
---@field done boolean Whether it has ended. Read-only.
local Voice = {}

---Ends it now.
function Voice:stop() end

---The engine's functions, and the callbacks that a script may define. Those for events run as tasks.
---@class diorama
---@field settings table<string, any> What `--set` gave, and the main scene's other `let`s.
---@field update? fun(dt: number, time: number) Before every frame. `dt` is 0 in the first.
---@field draw? fun(hud: Hud, gl: Gl) For each frame, skipped or not.
---@field keypressed? fun(key: string, place: string) `"a"`, `"1"`, `"space"`, `"return"`, `"lshift"`, `"f1"`.
---@field keyreleased? fun(key: string, place: string) A key went up.
---@field mousepressed? fun(x: number, y: number, button: integer) 1 is left, 2 right and 3 middle.
---@field mousereleased? fun(x: number, y: number, button: integer) A button went up.
---@field mousemoved? fun(x: number, y: number, dx: number, dy: number) The pointer moved.
---@field wheelmoved? fun(dx: number, dy: number) In notches; `dy` is away from the user.
---@field gamepadpressed? fun(button: string) `"a"`, `"start"`, `"leftshoulder"`, `"dpup"`.
---@field gamepadreleased? fun(button: string) A button went up.
---@field gamepadaxis? fun(axis: string, value: number) `"leftx"`, `"righty"`, `"triggerleft"`.
diorama = {}

---The running task's own clock, in seconds, which may lie between two frames.
---@return number
function diorama.time() end

---Reads a WAV, Ogg, FLAC or MP3 file; or makes a sound from a list of samples, each from -1 to 1; or makes
---one of so many seconds from a function that gives the sample, or the left and the right, at each time.
---@param source string|number[]|number
---@param samples? SoundFormat|fun(time: number): number, number?
---@param format? SoundFormat
---@return Sound
function diorama.sound(source, samples, format) end

---The size of the picture in pixels.
---@return integer width
---@return integer height
function diorama.size() end

---Whether any of these keys is held down.
---@param ... string
---@return boolean
function diorama.key_down(...) end

---Gives -1, 0 or 1 from a pair of opposed keys.
---@param negative string
---@param positive string
---@return integer
function diorama.key_axis(negative, positive) end

---As `key_down`, but each key is named by its place on a US keyboard, whatever the layout.
---@param ... string
---@return boolean
function diorama.place_down(...) end

---As `key_axis`, by place: the one to use for moving.
---@param negative string
---@param positive string
---@return integer
function diorama.place_axis(negative, positive) end

---Where the pointer is, in the picture's pixels.
---@return number x
---@return number y
function diorama.mouse() end

---Whether a mouse button, the left by default, is held down.
---@param button? integer
---@return boolean
function diorama.mouse_down(button) end

---Whether a gamepad button is held down.
---@param button string
---@return boolean
function diorama.gamepad_down(button) end

---A stick's position from -1 to 1, or a trigger's from 0 to 1.
---@param axis string
---@return number
function diorama.gamepad_value(axis) end

---The value of an easing at `t`, which is clamped to 0..1.
---@param easing Easing
---@param t number
---@return number
function diorama.ease(easing, t) end

---Smooth noise from 0 to 1, with about one bump a unit. It repeats every `period` units, if that is given.
---@param x number
---@param y? number
---@param period? integer
---@param seed? integer
---@return number
function diorama.noise(x, y, period, seed) end

---The curve that `follow` would take through these points. The list may also hold `loop` and `smooth`.
---@param points table
---@return Path
function diorama.path(points) end

---The text of one of the project's files.
---@param name string
---@return string
function diorama.read(name) end

---The name of every member of every class, such as `"Node.position"`.
---@return string[]
function diorama.api() end

---A curve through points.
---@class Path
---@field length number Read-only.
local Path = {}

---The point this far along. A loop goes round again, and any other path stops at its ends.
---@param distance number
---@return vec3
function Path:point(distance) end

---Three numbers, with `+`, `-`, `*`, `/`, `==` and `..`. One that was read from a field is read-only.
---@class vec3
---@field x number Also `[1]`.
---@field y number Also `[2]`.
---@field z number Also `[3]`.
---@field r number The same as `x`.
---@field g number The same as `y`.
---@field b number The same as `z`.
---@field [integer] number
---@operator add(Vector): vec3
---@operator sub(Vector): vec3
---@operator mul(number|Vector): vec3
---@operator div(number|Vector): vec3
---@operator unm: vec3
local vec3 = {}

---Its length.
---@return number
function vec3:length() end

---The distance to another point.
---@param other Vector
---@return number
function vec3:distance(other) end

---The dot product.
---@param other Vector
---@return number
function vec3:dot(other) end

---The cross product.
---@param other Vector
---@return vec3
function vec3:cross(other) end

---The same direction with length 1. Zero stays zero.
---@return vec3
function vec3:normalized() end

---Degrees between two directions.
---@param other Vector
---@return number
function vec3:angle(other) end

---The point a share of the way to another.
---@param other Vector
---@param share number
---@return vec3
function vec3:lerp(other, share) end

---The vector turned counter-clockwise about an axis.
---@param axis Vector
---@param degrees number
---@return vec3
function vec3:rotated(axis, degrees) end

---Its three numbers.
---@return number x
---@return number y
---@return number z
function vec3:unpack() end
