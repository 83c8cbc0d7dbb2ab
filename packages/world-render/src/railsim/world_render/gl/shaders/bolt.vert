// A piece of a lightning channel. It is drawn no farther off than the land reaches.
#include "frame.glsl"
uniform float brightness;
in vec3 in_start;
in vec3 in_end;
in float in_strength;
out float across;
out float light;

void main() {
    vec3 position = ((gl_VertexID & 2) == 0 ? in_start : in_end) + vec3(0.0, ground_level, 0.0);
    across = (gl_VertexID & 1) == 0 ? -1.0 : 1.0;
    float range = length(position);
    light = brightness * in_strength * fading(0.8 * cloud_base, 1.1 * cloud_base, position.y) / (1.0 + 0.3 * range * haze_density);
    position += normalize(cross(in_end - in_start, position)) * (1.0 + 1.3 * range * pixel_angle) * across;
    gl_Position = view_projection * vec4(position * min(0.8 * view_distance / range, 1.0), 1.0);
}
