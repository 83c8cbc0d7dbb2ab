// The ground, lifted along the line of sight, so that the picture on it does not seem to shift.
#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
out vec3 position;
out vec2 uv;

void main() {
    position = in_position + offset;
    uv = in_position.xz / 512.0 + 0.5;
    float range = length(position), lift = max(drape_lift, 0.0);
    // At a flat angle the whole lift would bring it through the hills before it.
    float share = lift / max(abs(position.y), 0.15 * range + 0.01);
    gl_Position = view_projection * vec4(position * (1.0 - clamp(share, 0.0005, 0.3)), 1.0);
}
