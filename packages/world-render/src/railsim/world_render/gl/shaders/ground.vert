#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_cover;
out vec3 position;
out vec3 normal;
out vec4 cover;

void main() {
    position = in_position + offset;
    normal = in_normal;
    cover = in_cover;
    gl_Position = view_projection * vec4(position, 1.0);
}
