local expect = require "expect"

-- In "slide" the bone goes from x = 0 to 4 in two seconds; in "rise", from y = 0 to 4.
local actor, held = scene:add "arm.gltf", scene:add_group { position = { 0, 0, 1 } }
expect.equal(table.concat(actor:animations(), " "), "slide rise")
expect.equal(actor:animation_length "slide", 2)
held:attach(actor, "hand")

actor:play("slide", { loop = false, speed = 2 })
wait(0.5)
expect.equal(actor.animation, "slide")
expect.near(held.world_position, { 2, 0, 1 })
spawn(function()
    wait(0.25)
    actor.animation_speed = 1
end)
actor:wait_animation()
expect.near(diorama.time(), 1.25)

wait_until(2)
actor:play("rise", { fade = 2 })
wait(1)
expect.near(held.world_position, { 2, 1, 1 })
wait(1.5)
expect.near(held.world_position, { 0, 1, 1 })
actor:wait_animation()
expect.near(diorama.time(), 6)

expect.error("did you mean 'slide'", function() actor:play "slid" end)
expect.error("did you mean 'hand'", function() held:attach(actor, "hnad") end)
expect.error("no animations", function() scene:add("box"):play "slide" end)
