in float across;
in float light;
out vec4 colour;

void main() {
    colour = vec4(vec3(11.0, 11.0, 16.0) * light * exp(-5.0 * across * across), 0.0);
}
