#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
#ifdef SHADOW
uniform mat4 light_projection;

void main() {
    gl_Position = light_projection * vec4(in_position + offset, 1.0);
}
#else
in vec3 in_normal;
in vec2 in_uv;
in vec3 in_colour;
in vec4 in_finish;   // pattern, seed, width of a bay, width of its window
in vec4 in_windows;  // their height, that of a storey, the share that is lit, panes
out vec3 position;
centroid out vec3 normal;
out vec2 uv;
flat out vec3 tint;
flat out vec4 finish;
flat out vec4 windows;
flat out vec4 cells;
flat out vec4 relief;

// For each `Pattern`: the size of a brick, tile or panel, and half the width of its joints.
const vec4 CELLS[13] = vec4[](
    vec4(1.0, 1.0, 0.0, 0.0), vec4(0.25, 0.083, 0.006, 0.007), vec4(2.5, 1.25, 0.012, 0.012),
    vec4(0.25, 40.0, 0.02, 0.0), vec4(0.24, 0.34, 0.012, 0.03), vec4(0.3, 0.22, 0.005, 0.014),
    vec4(0.55, 40.0, 0.02, 0.0), vec4(9.0, 1.0, 0.02, 0.025), vec4(1.0, 1.0, 0.0, 0.0),
    vec4(1.1, 2.6, 0.03, 0.03), vec4(40.0, 0.3, 0.0, 0.02), vec4(0.95, 0.45, 0.014, 0.014),
    vec4(0.3, 0.3, 0.005, 0.005));
// The shift of every other row, how much the cells differ, the joints' brightness, roughness.
const vec4 RELIEF[13] = vec4[](
    vec4(0.0, 0.0, 1.0, 0.95), vec4(0.5, 0.55, 1.5, 0.9), vec4(0.0, 0.14, 0.5, 0.9),
    vec4(0.0, 0.03, 0.6, 0.5), vec4(0.0, 0.4, 0.35, 0.75), vec4(0.5, 0.5, 0.4, 0.55),
    vec4(0.0, 0.08, 0.5, 0.45), vec4(0.37, 0.2, 0.65, 0.95), vec4(0.0, 0.0, 1.0, 0.6),
    vec4(0.0, 0.2, 7.0, 0.1), vec4(0.0, 0.04, 0.45, 0.5), vec4(0.43, 0.55, 0.45, 0.95),
    vec4(0.5, 0.2, 0.55, 0.9));

void main() {
    position = in_position + offset;
    normal = in_normal;
    uv = in_uv;
    tint = in_colour;
    finish = in_finish;
    windows = in_windows;
    cells = CELLS[int(in_finish.x)];
    relief = RELIEF[int(in_finish.x)];
    gl_Position = view_projection * vec4(position, 1.0);
}
#endif
