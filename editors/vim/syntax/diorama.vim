" Diorama's scenes (.scn) and models (.3do).
if exists('b:current_syntax')
  finish
endif
syntax case ignore

" A word is a command only at the start of its line.
syntax match dioramaLine /^\s*\w\+/ contains=dioramaSubject,dioramaCommand
syntax keyword dioramaSubject contained object group light camera material sound include part end poly
syntax keyword dioramaCommand contained angles animation anisotropy anisotropymap attenuation backcolor backcolour
syntax keyword dioramaCommand contained background bevel blend bloom body bounce bump cast center centre closed coat
syntax keyword dioramaCommand contained coatmap coatnormalmap coatroughmap color colour crease cutoff emissive
syntax keyword dioramaCommand contained environment envmap exposure filling film filmmap filter fit fixed flip focus fog
syntax keyword dioramaCommand contained font glass glassmap glow gouraud height hole image inside iridescence
syntax keyword dioramaCommand contained iridescencemap let lighting lightmap line metal metalmap mirror model mount name
syntax keyword dioramaCommand contained norm normalmap normals occlusionmap opacity opening ortho orthographic outline
syntax keyword dioramaCommand contained parent path perspective phong pivot point radius range receive renderdistance
syntax keyword dioramaCommand contained repeat reverse rough roughmap scale script scroll section shade shadow sheen
syntax keyword dioramaCommand contained sheenmap sheenroughmap sides size skin smooth solid specular specularmap
syntax keyword dioramaCommand contained speculartint speculartintmap stand stars steps string taper target texmap
syntax keyword dioramaCommand contained texture texunits texvert thickness thicknessmap tile tint tonemap use vert
syntax keyword dioramaCommand contained visible volume winding wirecolor wirecolour wireframe with wrap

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
