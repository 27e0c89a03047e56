"""A poem as a picture. The font, LXGW WenKai, is under the licence in OFL.txt."""
