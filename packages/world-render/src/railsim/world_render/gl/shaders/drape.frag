// An aerial picture has its own light and shadows, so it takes only the haze.
#include "frame.glsl"
uniform sampler2D colour_map;
in vec3 position;
in vec2 uv;
out vec4 colour;

void main() {
    vec4 picture = texture(colour_map, uv);
    vec3 linear = pow(picture.rgb / max(picture.a, 0.004), vec3(2.2));
    colour = vec4(hazed(linear, position), 1.0) * picture.a * drape_opacity;
}
