// The box round a vehicle, as a strip of 14 corners.
#include "frame.glsl"
in mat4 in_box;     // from -1..1 to the world
in mat4 in_before;  // from the world to where the vehicle had that point in the last picture
flat out mat4 into_box;
flat out mat4 before;

void main() {
    ivec3 corner = (ivec3(0x287a, 0x02af, 0x31e3) >> gl_VertexID) & 1;
    into_box = inverse(in_box);
    before = in_before;
    vec4 clip = view_projection * in_box * vec4(vec3(corner) * 2.0 - 1.0, 1.0);
    gl_Position = vec4(clip.xy, clip.w - 0.02, clip.w);
}
