#include "frame.glsl"
in vec2 corner;
flat in vec3 light;
flat in float core;
out vec4 colour;

void main() {
    float radius = length(corner);
    float point = exp(-pow(radius / core, 3.0));
    float halo = pow(max(1.0 - radius, 0.0), 3.0);
    // The point also hides what is behind it, or a bright sky would wash its colour out.
    float hiding = point * min(2.0 * max(light.r, max(light.g, light.b)), 1.0);
    colour = vec4(light * (2.4 * point + (0.3 + 0.25 * darkness) * halo), hiding);
}
