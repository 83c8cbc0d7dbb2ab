// One triangle that covers the picture, at the depth `depth`.
uniform float depth;
out vec2 screen;

void main() {
    screen = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    gl_Position = vec4(screen, depth, 1.0);
}
