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
flat out float sheltered;
out vec4 on_model;  // and 1 if the model stands on the track or the ground, its Y from there
#endif
#ifdef TEXTURED
in vec2 in_uv;
out vec2 uv;
#endif
#ifdef SKINNED
uniform sampler2D joints;  // three texels a joint, and a row for each sample of the clips
in vec4 in_joints;
in vec4 in_weights;

// The texture's filter blends between two samples.
mat3x4 skin_at(float place) {
    vec2 size = vec2(textureSize(joints, 0));
    mat3x4 skin = mat3x4(0.0);
    for (int joint = 0; joint < 4; joint++) {
        if (in_weights[joint] == 0.0) continue;
        for (int row = 0; row < 3; row++) {
            vec2 texel = vec2(3.0 * in_joints[joint] + float(row), place) + 0.5;
            skin[row] += in_weights[joint] * textureLod(joints, texel / size, 0.0);
        }
    }
    return skin;
}
#endif

void main() {
    int slot = slots.x + gl_InstanceID * slots.y + int(in_slot);
    ivec2 texel = ivec2((slot & 255) * 4, slot >> 8);
    mat3x4 pose = mat3x4(
        texelFetch(poses, texel, 0),
        texelFetch(poses, texel + ivec2(1, 0), 0),
        texelFetch(poses, texel + ivec2(2, 0), 0));
#ifdef SKINNED
    vec3 clips = texelFetch(poses, texel + ivec2(3, 0), 0).yzw;
    mat3x4 skin = mat3x4(0.0);
    if (clips.z < 1.0) skin += skin_at(clips.x) * (1.0 - clips.z);
    if (clips.z > 0.0) skin += skin_at(clips.y) * clips.z;
    pose = mat4(skin) * pose;
#endif
    vec3 placed = vec4(in_position, 1.0) * pose;
#ifdef SHADOW
    gl_Position = light_projection * vec4(placed, 1.0);
#else
    position = placed;
    on_model = vec4(in_position, slots.y > 1);
    normal = vec4(in_normal, 0.0) * pose;
    base_colour = in_colour;
    surface = in_surface;
    emissive = in_emissive * texelFetch(poses, texel + ivec2(3, 0), 0).x;
    sheltered = texelFetch(poses, texel + ivec2(3, 0), 0).y;
    gl_Position = view_projection * vec4(placed, 1.0);
#endif
#ifdef TEXTURED
    uv = in_uv;
#endif
}
