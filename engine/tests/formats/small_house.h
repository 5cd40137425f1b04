/* small_house.h: a glTF with one of everything that a model can name. */
#pragma once

/* Writes house.gltf and house.bin. Each mesh is a square, 2 across, facing +Z, and unlit but for the wall.
 *
 *   Wall    white, at z = -1, scaled by 4        Eye    a camera at (3, 0, 5)
 *   Door    red, at the origin; blue in "night"  Bulb   a light of pi candela at (0, 0, 1)
 *   Handle  green, at (3, 0, 0) in the Door      Flag   green, bound to the bone Pole at (0, 10, 0)
 *
 * In two seconds, "slide" takes the Door to x = 4, and "rise" takes the Pole to y = 14. */
void write_small_house(void);
