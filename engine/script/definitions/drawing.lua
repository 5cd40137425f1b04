---@meta
-- Meshes, textures, the 2D layer and immediate mode.

---@alias Rows number[]|Vector[] A list of vectors, or all their numbers in a row.
---@alias Paint Colour|number A colour; `{r, g, b, a}` or `"#rrggbbaa"`; a grey; or plain `r, g, b, a`.

---Loads a model file or a built-in shape without placing it.
---@param name string|Model
---@param tools? MeshTools
---@return Model
function diorama.model(name, tools) end

---Builds a mesh from arrays, or as a copy of a model that can be edited. Place it with `scene:add`.
---@param source MeshArrays|Model|string
---@return Mesh
function diorama.mesh(source) end

---A flat, centred mesh of `columns` by `rows` quads, one unit square by default, with one image over it.
---@param columns integer
---@param rows integer
---@param width? number
---@param depth? number
---@return Mesh
function diorama.grid(columns, rows, width, depth) end

---Loads a picture file, or makes a texture: clear, of one colour, or from a function of each pixel's x and y.
---@param width integer|string
---@param height? integer
---@param fill? Colour|fun(x: integer, y: integer): ...
---@return Texture
function diorama.texture(width, height, fill) end

---What a mesh is built from. Vertices are numbered from 1, and with no list of them are taken as triangles.
---@class MeshArrays
---@field positions Rows One for each vertex.
---@field normals? Rows One for each vertex. They make the mesh smooth.
---@field uvs? number[]|number[][] `u, v` for each vertex.
---@field colours? number[]|Colour[] One for each vertex.
---@field faces? integer[][] Polygons of any size, each a list of vertices.
---@field triangles? integer[]|integer[][] Vertices in threes. Each primitive of `Gl:begin` is a key too.
---@field quads? integer[] Vertices in fours.
---@field lines? integer[] Vertices in twos.

---Geometry that any number of objects can share.
---@class Model
---@field triangles integer Read-only.
local Model = {}

---Two corners of the box around it, in its own space.
---@return vec3 min
---@return vec3 max
function Model:bounds() end

---A model that a script can change in every frame. It is lit, and its normals follow its positions.
---@class Mesh: Model
---@field vertices integer How many there are. Read-only.
local Mesh = {}

---Every position, as `x, y, z` in a row.
---@return number[]
function Mesh:get_positions() end

---Replaces every position.
---@param positions Rows
function Mesh:set_positions(positions) end

---Replaces every vertex's colour.
---@param colours number[]|Colour[]
function Mesh:set_colours(colours) end

---Moves each vertex to what the function returns for its original position and its number.
---@param shape fun(x: number, y: number, z: number, i: integer): ...
function Mesh:deform(shape) end

---Colours each vertex with what the function returns for its present position and its number.
---@param colour fun(x: number, y: number, z: number, i: integer): ...
function Mesh:paint(colour) end

---Something to draw on in pixels, from (0, 0) at the top left. Paint is white by default.
---@class Canvas
---@field width integer Read-only.
---@field height integer Read-only.
local Canvas = {}

---Blends one pixel.
---@param x number
---@param y number
---@param ... Paint
function Canvas:pixel(x, y, ...) end

---A line one pixel wide, with both ends drawn. With a `LineStyle` it is smooth, and may lie between pixels.
---@param x0 number
---@param y0 number
---@param x1 number
---@param y1 number
---@param ... Paint|LineStyle
function Canvas:line(x0, y0, x1, y1, ...) end

---A filled rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param ... Paint
function Canvas:rect(x, y, width, height, ...) end

---The outermost pixels of a rectangle.
---@param x number
---@param y number
---@param width number
---@param height number
---@param ... Paint
function Canvas:outline(x, y, width, height, ...) end

---Blends a colour over all of it.
---@param ... Paint
function Canvas:fill(...) end

---An image, at its own size unless one is given, multiplied by the paint.
---@param image Image
---@param x number
---@param y number
---@param width? number
---@param height? number
---@param ... Paint
function Canvas:image(image, x, y, width, height, ...) end

---Text in any language, with its top at `y`. It may have several lines.
---@param x number
---@param y number
---@param text any
---@param style? Colour|TextStyle
function Canvas:text(x, y, text, style) end

---The size that the text would have.
---@param text any
---@param style? TextStyle
---@return integer width
---@return integer height
function Canvas:measure(text, style) end

---How text is drawn.
---@class TextStyle
---@field colour? Colour White by default.
---@field size? number The height of a line in pixels, 16 by default.
---@field align? "left"|"centre"|"right" Which part of each line is at `x`.
---@field width? number Lines are broken to fit this many pixels.
---@field font? string A font's file, or `"sans"`. The built-in one by default.
---@field angle? number Turns it anticlockwise about `x` and `y`.

---How a smooth line is drawn. Its ends are round.
---@class LineStyle
---@field colour? Colour White by default.
---@field width? number In pixels, 1 by default.

---How a label is drawn.
---@class LabelStyle
---@field colour? Colour White by default.
---@field background? Colour That of its plate, which may have an alpha.
---@field size? number The height of a line in pixels. By default it follows the picture's size.
---@field font? string A font's file; `"sans"` by default.

---How a dimension is drawn.
---@class DimensionStyle: LabelStyle
---@field text? any In place of its length.

---How a title card is drawn.
---@class TitleStyle
---@field subtitle? string A smaller line under it.
---@field colour? Colour White by default.
---@field background? Colour Laid over the whole picture. It may have an alpha.
---@field font? string A font's file; `"sans"` by default.

---The layer over the scene, which `diorama.draw` is given.
---@class Hud: Canvas
---@field under Hud The layer between the background and the scene. Read-only.
local Hud = {}

---A line between two points of the world, with its length in metres. Nothing in the scene hides it.
---@param from Point
---@param to Point
---@param style? DimensionStyle
function Hud:dimension(from, to, style) end

---An image for surfaces and the 2D layer. One from a file is read-only, but its copy is not.
---@class Texture: Canvas
local Texture = {}

---One pixel, counted from 0.
---@param x integer
---@param y integer
---@return number r
---@return number g
---@return number b
---@return number a
function Texture:get_pixel(x, y) end

---Replaces one pixel, without blending.
---@param x integer
---@param y integer
---@param ... Paint
function Texture:set_pixel(x, y, ...) end

---Replaces every pixel from a function of x and y, or from a list of colours or of `r, g, b`, row by row.
---@param source number[]|Colour[]|fun(x: integer, y: integer): ...
function Texture:set_pixels(source) end

---A copy that can be changed.
---@return Texture
function Texture:copy() end

---Cuts a sheet into a list of frames, row by row.
---@param columns integer
---@param rows? integer
---@return Texture[]
function Texture:frames(columns, rows) end

---Immediate mode, which `diorama.draw` is given. Each frame starts in world space, white and unlit.
---@class Gl: Surface
local Gl = {}

---Saves the transform, the surface and the colour.
function Gl:push() end

---Goes back to what the last `push` saved.
function Gl:pop() end

---Moves what follows.
---@param x number|Vector
---@param y? number
---@param z? number
function Gl:translate(x, y, z) end

---Turns what follows counter-clockwise about an axis.
---@param degrees number
---@param x number|Vector
---@param y? number
---@param z? number
function Gl:rotate(degrees, x, y, z) end

---Scales what follows, evenly if given one number.
---@param x number|Vector
---@param y? number
---@param z? number
function Gl:scale(x, y, z) end

---Replaces the transform by a node's, or by the world's.
---@param node? Node
function Gl:origin(node) end

---The colour of the vertices and models that follow.
---@param ... Paint
function Gl:colour(...) end

---The texture coordinates of the vertices that follow, until `finish`.
---@param u number
---@param v number
function Gl:uv(u, v) end

---The normal of the vertices that follow, until `finish`. It is used with `gouraud` or `phong`.
---@param x number|Vector
---@param y? number
---@param z? number
function Gl:normal(x, y, z) end

---Starts `points`, `lines`, `line_strip`, `line_loop`, `triangles`, `triangle_strip`, `triangle_fan`,
---`quads`, `quad_strip` or a `polygon`.
---@param primitive string
function Gl:begin(primitive) end

---Adds a vertex. `z` is 0 if it is left out.
---@param x number|Vector
---@param y? number
---@param z? number
function Gl:vertex(x, y, z) end

---Ends what `begin` started.
function Gl:finish() end

---Draws `positions`, with any `normals`, `uvs` and `colours`, in the order of `indices` if it is given.
---@param primitive string
---@param arrays table
function Gl:arrays(primitive, arrays) end

---Draws a model file, a built-in shape, a `Model` or a `Mesh`.
---@param model string|Model
function Gl:draw(model) end
