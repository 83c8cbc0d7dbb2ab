// A wire is a ribbon at least a pixel wide, and fainter by as much as it is drawn too wide.
#include "frame.glsl"
uniform vec3 offset;
in vec3 in_start;
in vec3 in_end;
in float in_radius;
out vec3 position;
out float across;
out float share;

void main() {
    position = ((gl_VertexID & 2) == 0 ? in_start : in_end) + offset;
    across = (gl_VertexID & 1) == 0 ? -1.0 : 1.0;
    float radius = in_radius + length(position) * pixel_angle;
    share = in_radius / radius;
    position += normalize(cross(in_end - in_start, position)) * radius * across;
    gl_Position = view_projection * vec4(position, 1.0);
}
