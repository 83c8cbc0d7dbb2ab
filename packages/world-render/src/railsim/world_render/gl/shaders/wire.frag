#include "light.glsl"
in vec3 position;
in float across;
in float share;
out vec4 colour;

void main() {
    vec3 light = skylight + 0.3 * sunlight + 2.0 * lamplight(position, -headlight_direction);
    float coverage = clamp(2.2 * share * (1.0 - abs(across)) / (1.0 - 0.9 * share), 0.0, 1.0);
    colour = vec4(hazed(vec3(0.035, 0.042, 0.040) * light, position), coverage);
}
