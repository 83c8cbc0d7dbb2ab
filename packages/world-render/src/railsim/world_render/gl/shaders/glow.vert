// The glare of a lamp: a few pixels wide however far away, as a signal is to a driver.
#include "frame.glsl"
in vec4 in_lens;  // position and radius
in vec3 in_colour;
out vec2 corner;
flat out vec3 light;
flat out float core;

void main() {
    corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float range = length(in_lens.xyz);
    float lens = in_lens.w / range;
    float strength = min(in_lens.w / 0.08, 1.0);
    float point = max(pixel_angle * 1.1, 0.0011) * (0.7 + 0.3 * strength) * (1.0 + 0.35 * darkness);
    float halo = lens * (2.2 + 2.0 * darkness) + point * (2.6 + 2.4 * darkness);
    core = max(0.8 * lens, point) / halo;
    float reach = mix(900.0, 1500.0, darkness) * strength;
    light = in_colour * exp(-0.5 * range * haze_density) / (1.0 + range * range / (reach * reach));
    // Drawn nearer than the lamp, so that its own hood and screen do not cut it.
    float nearer = max(range - 0.6 - 0.004 * range, 0.5 * range);
    vec3 position = (in_lens.xyz / range + (camera_right * corner.x + camera_up * corner.y) * halo) * nearer;
    gl_Position = view_projection * vec4(position, 1.0);
}
