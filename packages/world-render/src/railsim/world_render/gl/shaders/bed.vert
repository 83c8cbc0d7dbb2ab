#include "frame.glsl"
uniform vec3 offset;
in vec3 in_position;
in vec3 in_normal;
in vec4 in_track;
in vec3 in_ballast;
in vec3 in_sleeper;
out vec3 position;
out vec3 normal;
out vec4 track;
flat out vec3 ballast;
flat out vec3 sleeper;

void main() {
    position = in_position + offset;
    normal = in_normal;
    track = in_track;
    ballast = in_ballast;
    sleeper = in_sleeper;
    gl_Position = view_projection * vec4(position, 1.0);
}
