in vec2 corner;
flat in vec4 tint;
out vec4 colour;

void main() {
    colour = vec4(tint.rgb, 1.0) * tint.a * clamp(1.4 - 1.4 * dot(corner, corner), 0.0, 1.0);
}
