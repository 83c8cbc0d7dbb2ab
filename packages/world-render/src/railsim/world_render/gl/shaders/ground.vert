#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec2 in_slope;  // the normal's X and Z
in vec3 in_works;  // distance from open track and from a tunnel, and the height of its floor
out vec3 position;
out vec3 normal;
out vec3 works;
out vec2 on_tile;

void main() {
    position = in_position + offset;
    normal = vec3(in_slope.x, sqrt(max(1.0 - dot(in_slope, in_slope), 0.0)), in_slope.y);
    works = vec3(in_works.xy, in_position.y - in_works.z);
    on_tile = in_position.xz;
    gl_Position = view_projection * vec4(position, 1.0);
}
