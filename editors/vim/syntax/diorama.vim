" Diorama's scenes (.scn) and models (.3do).
if exists('b:current_syntax')
  finish
endif
syntax case ignore

" A word is a command only at the start of its line.
syntax match dioramaLine /^\s*\w\+/ contains=dioramaSubject,dioramaCommand
syntax keyword dioramaSubject contained object group light camera material include part end poly
syntax keyword dioramaCommand contained angles animation anisotropy anisotropymap attenuation backcolor backcolour
syntax keyword dioramaCommand contained background bevel blend bloom body bounce bump cast center centre closed coat
syntax keyword dioramaCommand contained coatmap coatnormalmap coatroughmap color colour crease cutoff emissive
syntax keyword dioramaCommand contained environment envmap exposure filling film filmmap filter fit fixed flip focus fog
syntax keyword dioramaCommand contained glass glassmap glow gouraud height hole image inside iridescence iridescencemap
syntax keyword dioramaCommand contained let lighting lightmap line metal metalmap mirror model mount name norm normalmap
syntax keyword dioramaCommand contained normals occlusionmap opacity opening ortho orthographic outline parent path
syntax keyword dioramaCommand contained perspective phong pivot point radius range receive renderdistance repeat reverse
syntax keyword dioramaCommand contained rough roughmap scale script scroll shade shadow sheen sheenmap sheenroughmap
syntax keyword dioramaCommand contained sides size skin smooth solid specular specularmap speculartint speculartintmap
syntax keyword dioramaCommand contained stand stars steps taper target texmap texture texunits texvert thickness
syntax keyword dioramaCommand contained thicknessmap tile tint tonemap use vert visible winding wirecolor wirecolour
syntax keyword dioramaCommand contained wireframe with wrap

syntax keyword dioramaWord box plane sphere cylinder cone wall extrude lathe tube text stairs wedge torus
syntax keyword dioramaWord distant omni spot diffuse ambient classic physical sky studio arch round world
syntax keyword dioramaWord auto none
syntax keyword dioramaFunction pi sin cos tan sqrt abs floor min max
syntax match dioramaNumber /\%(\<\d\+\.\=\d*\|\.\d\+\)\%(e[-+]\=\d\+\)\=/
syntax match dioramaFile /[^ \t,"!#()]\+\.\%(3d[os]\|\a\w*\)\>/
syntax region dioramaString start=/"/ end=/"/ oneline
syntax match dioramaComment /[#!].*/ contains=@Spell

highlight default link dioramaSubject Statement
highlight default link dioramaCommand Type
highlight default link dioramaWord Constant
highlight default link dioramaFunction Function
highlight default link dioramaNumber Number
highlight default link dioramaFile String
highlight default link dioramaString String
highlight default link dioramaComment Comment

let b:current_syntax = 'diorama'
