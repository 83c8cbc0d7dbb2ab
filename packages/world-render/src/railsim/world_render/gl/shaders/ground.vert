#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_cover;
in vec4 in_works;  // as `works`, but with the height of the tunnel's floor
out vec3 position;
out vec3 normal;
out vec4 cover;
out vec4 works;
out vec2 on_tile;

void main() {
    position = in_position + offset;
    normal = in_normal;
    cover = in_cover;
    works = vec4(in_works.x, in_position.y - in_works.y, in_works.zw);
    on_tile = in_position.xz / 512.0 + 0.5;
    gl_Position = view_projection * vec4(position, 1.0);
}
