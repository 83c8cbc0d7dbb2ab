#include "frame.glsl"
uniform sampler2D poses;  // four texels a slot, 256 slots a row
uniform ivec2 slots;      // the first of this draw, and how many each copy has
in vec3 in_position;
in float in_slot;
#ifdef SHADOW
uniform mat4 light_projection;
#else
in vec3 in_normal;
in vec3 in_surface;
in vec3 in_emissive;
in vec4 in_colour;
out vec3 position;
centroid out vec3 normal;
centroid out vec4 base_colour;
flat out vec3 surface;
flat out vec3 emissive;
#endif
#ifdef TEXTURED
in vec2 in_uv;
out vec2 uv;
#endif

void main() {
    int slot = slots.x + gl_InstanceID * slots.y + int(in_slot);
    ivec2 texel = ivec2((slot & 255) * 4, slot >> 8);
    mat3x4 pose = mat3x4(
        texelFetch(poses, texel, 0),
        texelFetch(poses, texel + ivec2(1, 0), 0),
        texelFetch(poses, texel + ivec2(2, 0), 0));
    vec3 placed = vec4(in_position, 1.0) * pose;
#ifdef SHADOW
    gl_Position = light_projection * vec4(placed, 1.0);
#else
    position = placed;
    normal = vec4(in_normal, 0.0) * pose;
    base_colour = in_colour;
    surface = in_surface;
    emissive = in_emissive * texelFetch(poses, texel + ivec2(3, 0), 0).x;
    gl_Position = view_projection * vec4(placed, 1.0);
#endif
#ifdef TEXTURED
    uv = in_uv;
#endif
}
