// Puts the clouds behind the land. Four taps smooth the grain that marching leaves.
uniform sampler2D cloud_picture;
in vec2 screen;
out vec4 colour;

void main() {
    vec2 place = screen * 0.5 + 0.5;
#ifdef VOLUMETRIC
    vec2 reach = vec2(0.75, 0.3), texel = 1.0 / vec2(textureSize(cloud_picture, 0));
    vec2 across = reach * texel, along = vec2(-reach.y, reach.x) * texel;
    colour = 0.25 * (textureLod(cloud_picture, place + across, 0.0) + textureLod(cloud_picture, place - across, 0.0)
        + textureLod(cloud_picture, place + along, 0.0) + textureLod(cloud_picture, place - along, 0.0));
#else
    colour = textureLod(cloud_picture, place, 0.0);
#endif
    colour.a = 1.0;
}
