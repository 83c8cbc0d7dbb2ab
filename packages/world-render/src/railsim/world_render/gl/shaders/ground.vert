#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_cover;
in vec4 in_works;
out vec3 position;
out vec3 normal;
out vec4 cover;
out vec4 works;
out vec2 on_tile;

void main() {
    position = in_position + offset;
    normal = in_normal;
    cover = in_cover;
    works = in_works;
    on_tile = in_position.xz / 512.0 + 0.5;
    gl_Position = view_projection * vec4(position, 1.0);
}
