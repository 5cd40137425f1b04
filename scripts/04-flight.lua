-- Tutorial 4: Up or Space fires the engine, Left and Right tilt, and Z and X change the lander's size.

local GRAVITY, THRUST = vec3(0, -1.6, 0), 4
local lander, flame, glare = scene:get "lander", scene:get "flame", scene:get "glare"

-- Four frames of fire, side by side on one sheet. The cone's tip is at the top of its image.
local fire = diorama.texture(128, 32, function(x, y)
    local heat = y / 32 + diorama.noise(x / 3, y / 12) - 0.4
    return 1.6 * heat, 0.7 * heat * heat, 0.15 * heat ^ 3
end):frames(4)

local velocity, piloted = vec3(0.4, -1, 0), false

function diorama.keypressed() piloted = true end

function diorama.update(dt, time)
    -- Until a key is pressed, an autopilot brakes for the landing.
    local burning = diorama.key_down("up", "space") or not piloted and velocity.y < -0.3 - lander.y / 2
    lander.rotation = lander.rotation + vec3(0, 0, 60 * dt * diorama.key_axis("right", "left"))
    lander.scale = lander.scale * 2 ^ (dt * diorama.key_axis("z", "x"))

    velocity = velocity + (GRAVITY + lander.up * (burning and THRUST or 0)) * dt
    lander.position = lander.position + velocity * dt
    if lander.y <= 0 then lander.y, velocity = 0, vec3() end

    -- The flame grows and shrinks toward its length, and flickers through the frames.
    local length = flame.scale.y + ((burning and 3 or 0) - flame.scale.y) * math.min(1, 6 * dt)
    flame.scale, flame.image = { 0.7, length, 0.7 }, fire[math.floor(time * 20) % #fire + 1]
    flame.visible, glare.colour = length > 0.1, vec3(1, 0.5, 0.15) * length
end

function diorama.draw(hud)
    hud:text(8, 8, ("height %4.1f\nspeed  %4.1f"):format(lander.y, velocity:length()))
end
