#include "frame.glsl"
uniform mat3x4 pose;
in vec3 in_position;
in vec2 in_glass;
out vec3 position;
out vec2 glass;

void main() {
    position = vec4(in_position, 1.0) * pose;
    glass = in_glass;
    // A little nearer than the model's own glass.
    gl_Position = view_projection * vec4(0.998 * position, 1.0);
}
